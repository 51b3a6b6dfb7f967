#pragma once

#include <string>
#include <string_view>

#include "engine/config/log_entry.h"

namespace storm {

enum class LogFormat : uint8_t { Text, Json };

/// For the whole process, before it has a second thread.
void set_log_format(LogFormat format);
LogFormat log_format();

/// As one line of stderr: under the program's name and safe for a terminal, or a JSON object.
std::string log_text(const LogEntry& entry);
/// Text of several lines, such as a table: as it is, or as the message of one JSON object.
std::string log_text(std::string_view block);
std::string log_text(const Diagnostics& diagnostics);

/// These write to stderr.
void log_entry(const LogEntry& entry);
void log_line(std::string_view message);

}  // namespace storm
