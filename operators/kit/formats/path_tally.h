#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/api/context.h"

namespace storm {

/// Finds the paths that no record of a component has, which are likely misspelt. Each task has its own.
class PathTally {
 public:
  /// Nothing has checked the names that an open stream is asked for, so one record is enough to doubt them.
  PathTally(const std::vector<std::string>& paths, bool is_open, Context& context);
  PathTally(const PathTally&) = delete;
  PathTally& operator=(const PathTally&) = delete;
  /// A run may well have failed on the null of such a path, so it warns then too.
  ~PathTally();

  /// By path: set it to 1 once a record has had it.
  uint8_t* found() { return found_.data(); }
  /// True if the record's keys are to be shown to it, so that it can name the nearest.
  bool count_record() {
    constexpr uint64_t kSampled = 100;
    ++records_;
    return lacks_some_ && (records_ <= kSampled || records_ % kSampled == 0);
  }
  void show_key(std::string_view key);

  /// After some records, and after the last.
  void share();
  void finish();

 private:
  struct Shared;
  void warn();

  Context& context_;
  bool is_open_;
  std::shared_ptr<Shared> shared_;
  std::vector<uint8_t> found_;
  bool lacks_some_;
  uint64_t records_ = 0;
  uint64_t shared_records_ = 0;
};

}  // namespace storm
