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
  struct Paths {
    std::vector<std::string> sought;
    /// Nothing has checked the names that an open stream is asked for, so one record is enough to doubt them.
    bool is_open = false;
    /// The fields of the component's input, which may have been meant.
    std::vector<std::string> unkept;
  };

  PathTally(const Paths& paths, Context& context);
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

  std::shared_ptr<Shared> shared_;
  std::vector<uint8_t> found_;
  bool lacks_some_;
  uint64_t records_ = 0;
  uint64_t shared_records_ = 0;
};

/// For a record that has one of the Demand::taken.
[[noreturn]] void refuse_taken_name(const std::string& place, std::string_view name);

}  // namespace storm
