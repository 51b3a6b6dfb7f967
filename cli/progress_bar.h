#pragma once

#include <mutex>
#include <string>

#include "engine/api/context.h"

namespace storm {

/// The bar for this much of the input after this long; empty if the run is too young or its size unknown.
std::string progress_text(uint64_t done, uint64_t total, Instant now);

/// The last line of a terminal's stderr. It makes way for messages, and is gone when the run is over.
class ProgressBar {
 public:
  ~ProgressBar() { erase(); }

  void update(const ReadProgress& progress, Instant now);
  /// As log_line. Any thread may call it.
  void log(const std::string& message);
  /// The same for whole lines that are ready to be shown.
  void show(const std::string& lines);

 private:
  void erase();

  std::mutex mutex_;
  bool shown_ = false;
};

}  // namespace storm
