#pragma once

#include <atomic>
#include <span>
#include <string>
#include <vector>

#include "engine/api/context.h"

namespace storm {

/// Finds the paths that no record has, which are likely misspelt. All tasks of a parser share it.
class PathTally {
 public:
  PathTally(std::vector<std::string> paths, size_t tasks)
      : paths_(std::move(paths)), found_(paths_.size()), unfinished_(tasks) {}

  /// `found` says for each path whether any of the task's records so far had it.
  void add(size_t records, std::span<const uint8_t> found, Context& context);
  void finish_task(Context& context);

 private:
  void warn(Context& context);

  std::vector<std::string> paths_;
  std::vector<std::atomic<bool>> found_;
  std::atomic<uint64_t> records_ = 0;
  std::atomic<size_t> unfinished_;
  std::atomic<bool> warned_ = false;
};

}  // namespace storm
