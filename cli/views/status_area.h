#pragma once

#include <mutex>
#include <string>

#include "engine/config/log_entry.h"

namespace storm {

/// Whether stderr is a terminal on which text can be drawn again in place.
bool can_redraw_stderr();

/// The last lines of a terminal's stderr: a table and, under it, a progress bar. They make way for messages
/// and rows, and are gone when the run is over. Any thread may call it.
///
/// The cursor rests on their first line, so erasing them never takes a line that another program printed.
class StatusArea {
 public:
  ~StatusArea();

  /// The lines that a table may have.
  static size_t table_height();

  /// Takes whole lines.
  void set_table(std::string lines);
  /// Takes one line without its end, or nothing.
  void set_bar(std::string line);

  /// As log_entry.
  void log(const LogEntry& entry);
  /// As write_all, for a descriptor that is stderr or on the same terminal.
  bool write(int fd, std::string_view text);

 private:
  std::unique_lock<std::mutex> take_turn();
  void draw();

  std::mutex next_in_line_;
  std::mutex mutex_;
  std::string table_;
  std::string bar_;
  bool shown_ = false;
  /// The last text written did not end its line, which drawing would overwrite.
  bool mid_line_ = false;
};

}  // namespace storm
