#include "cli/views/status_area.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "cli/views/console.h"
#include "cli/views/figures.h"
#include "cli/views/log.h"
#include "engine/base/file_descriptor.h"
#include "engine/base/text.h"

namespace storm {
namespace {

constexpr std::string_view kEraseBelow = "\r\x1B[J";

winsize terminal_size() {
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return size.ws_row > 0 && size.ws_col > 0 ? size : winsize{.ws_row = 24, .ws_col = 80};
}

/// The screen then belongs to the shell, or to another job.
bool in_background() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

}  // namespace

bool can_redraw_stderr() {
  const char* kind = std::getenv("TERM");
  return log_format() == LogFormat::Text && isatty(STDERR_FILENO) == 1 &&
         (kind == nullptr || std::string_view(kind) != "dumb");
}

StatusArea::~StatusArea() {
  if (shown_ && !in_background()) print_error(kEraseBelow);
}

size_t StatusArea::table_height() {
  // One line is left for the bar, and one for the last message or row.
  return std::max<size_t>(terminal_size().ws_row, 2) - 2;
}

void StatusArea::set_table(std::string lines) {
  const auto turn = take_turn();
  table_ = std::move(lines);
  draw();
}

void StatusArea::set_bar(std::string line) {
  const auto turn = take_turn();
  bar_ = std::move(line);
  draw();
}

void StatusArea::log(const LogEntry& entry) {
  write(STDERR_FILENO, log_text(entry));
}

bool StatusArea::write(int fd, std::string_view text) {
  const auto turn = take_turn();
  if (std::exchange(shown_, false) && !in_background()) print_error(kEraseBelow);
  if (!write_all(fd, text)) return false;
  if (!text.empty()) mid_line_ = text.back() != '\n';
  draw();
  return true;
}

/// A flood of rows would take a lone mutex again before a thread that waits for it could wake.
std::unique_lock<std::mutex> StatusArea::take_turn() {
  const std::scoped_lock waiting(next_in_line_);
  return std::unique_lock(mutex_);
}

void StatusArea::draw() {
  const bool has_text = !table_.empty() || !bar_.empty();
  if ((!has_text && !shown_) || mid_line_) return;
  if (in_background()) {
    shown_ = false;
    return;
  }
  // A line that wrapped or scrolled away would spoil the count of lines to go back up.
  const winsize size = terminal_size();
  std::string frame = "\r";
  std::istringstream lines(table_ + bar_);
  size_t drawn = 0;
  for (std::string line; drawn < size.ws_row && std::getline(lines, line); ++drawn) {
    frame += (drawn > 0 ? "\x1B[K\r\n" : "") + shortened(line, size.ws_col - 1U);
  }
  frame += drawn > 1 ? fmt::format("\x1B[J\x1B[{}A\r", drawn - 1) : "\x1B[J\r";
  print_error(frame);
  shown_ = has_text;
}

}  // namespace storm
