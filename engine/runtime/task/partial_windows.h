#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "engine/api/rows.h"
#include "engine/config/log_entry.h"

namespace storm {

/// The windows that bolts have closed only because a signal ended their input. Any thread may call it.
class PartialWindows {
 public:
  void cut_input_short() { is_cut_short_ = true; }
  bool is_input_cut_short() const { return is_cut_short_; }

  /// Of rows that begin with the bounds of their windows.
  void add(const std::string& component, const Rows& rows);
  /// One for each bolt that has had any.
  std::vector<LogEntry> notes();

 private:
  /// A start and an end.
  using Bounds = std::pair<int64_t, int64_t>;

  struct Range {
    Bounds first;
    Bounds last;
  };

  std::atomic<bool> is_cut_short_ = false;
  std::mutex mutex_;
  std::map<std::string, Range> ranges_;
};

}  // namespace storm
