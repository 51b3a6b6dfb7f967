#include "cli/views/log.h"

#include <fmt/core.h>

#include <array>
#include <chrono>

#include "cli/views/console.h"
#include "engine/base/text.h"
#include "engine/base/units.h"
#include "engine/tuple/json_text.h"

namespace storm {
namespace {

LogFormat chosen_log_format = LogFormat::Text;

/// Always with its fraction, so that lines sort as text.
std::string time_now() {
  const auto now =
      std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now().time_since_epoch());
  const std::string second = format_time(now.count() / 1000 * 1000);
  return fmt::format("{}.{:03}Z", second.substr(0, second.size() - 1), now.count() % 1000);
}

}  // namespace

void set_log_format(LogFormat format) {
  chosen_log_format = format;
}

LogFormat log_format() {
  return chosen_log_format;
}

std::string log_text(const LogEntry& entry) {
  if (log_format() == LogFormat::Text) return "storm-run: " + printable(entry.text()) + "\n";
  constexpr std::array kLevels = {"info", "warning", "error"};
  std::string line = fmt::format(R"({{"time":"{}","level":"{}","component":)", time_now(),
                                 kLevels.at(static_cast<size_t>(entry.severity)));
  append_json(line, entry.component.empty() ? Value() : Value::of_text(entry.component));
  line += R"(,"message":)";
  append_json_string(line, repair_utf8(entry.message));
  return line + "}\n";
}

std::string log_text(std::string_view block) {
  return log_format() == LogFormat::Text ? std::string(block)
                                         : log_text(LogEntry{.message = std::string(trim(block))});
}

std::string log_text(const Diagnostics& diagnostics) {
  if (log_format() == LogFormat::Text) return diagnostics.render();
  std::string lines;
  for (const auto& [severity, place, message, hint] : diagnostics.all()) {
    const std::string where = place.source ? fmt::format("{}:{}: ", place.source->name, place.line()) : "";
    lines += log_text(
        LogEntry{severity, "", fmt::format("{}{}{}{}", where, message, hint.empty() ? "" : "; ", hint)});
  }
  return lines;
}

void log_entry(const LogEntry& entry) {
  print_error(log_text(entry));
}

void log_line(std::string_view message) {
  log_entry({.message = std::string(message)});
}

}  // namespace storm
