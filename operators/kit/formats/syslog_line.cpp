#include "operators/kit/formats/syslog_line.h"

#include <algorithm>

#include "engine/base/text.h"
#include "operators/kit/formats/log_escapes.h"
#include "operators/kit/types/times.h"

namespace storm {
namespace {

enum SyslogField : uint8_t { kLoggedAt, kHost, kApp, kPid, kMessage };

/// Also removes the space behind it.
std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(std::min(word.size() + 1, text.size()));
  return word;
}

Value unless_nil(std::string_view word) {
  return word.empty() || word == "-" ? Value() : Value::of_text(word);
}

Value as_pid(std::string_view word) {
  const std::optional<Value> number = parse_number(word);
  return number && number->is_int() ? *number : unless_nil(word);
}

bool take_priority(std::string_view& line) {
  const size_t end = line.find_first_not_of("0123456789", 1);
  if (!line.starts_with('<') || end < 2 || end > 4 || line[end] != '>') return false;
  line.remove_prefix(end + 1);
  return true;
}

bool skip_structured_data(std::string_view& text) {
  if (take_prefix(text, "-")) return true;
  if (!text.starts_with('[')) return false;
  while (text.starts_with('[')) {
    size_t at = 0;
    while ((at = text.find_first_of("\"]")) != std::string_view::npos && text[at] == '"') {
      const size_t closer = find_closing_quote(text.substr(at + 1));
      if (closer == std::string_view::npos) return false;
      text.remove_prefix(at + closer + 2);
    }
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + 1);
  }
  return true;
}

/// What follows the time in RFC 5424.
bool split_rest_of_5424(std::string_view rest, std::span<Value> values) {
  values[kHost] = unless_nil(take_word(rest));
  values[kApp] = unless_nil(take_word(rest));
  values[kPid] = as_pid(take_word(rest));
  take_word(rest);
  if (!skip_structured_data(rest) || (!rest.empty() && !take_prefix(rest, " "))) return false;
  values[kMessage] = Value::of_text(without_byte_order_mark(rest));
  return true;
}

/// `host app[pid]: message`, of which a sender may leave out the host or the tag.
bool split_rest_of_3164(std::string_view rest, std::span<Value> values) {
  const std::string_view first = rest.substr(0, rest.find(' '));
  const bool lacks_host = first.ends_with(':') && !first.ends_with("::");
  values[kHost] = lacks_host ? Value() : unless_nil(take_word(rest));
  values[kApp] = values[kPid] = Value();
  // A program's name may have spaces before its pid, as on macOS.
  std::string_view tag = rest.substr(0, rest.find(": "));
  if (tag.size() == rest.size()) tag = rest.ends_with(':') ? rest.substr(0, rest.size() - 1) : "";
  const size_t open = tag.ends_with(']') ? tag.rfind('[') : std::string_view::npos;
  const Value pid =
      open == std::string_view::npos ? Value() : as_pid(tag.substr(open + 1, tag.size() - open - 2));
  if (!tag.empty() && (pid.is_int() || tag.find(' ') == std::string_view::npos)) {
    values[kApp] = unless_nil(tag.substr(0, open));
    values[kPid] = pid;
    rest.remove_prefix(std::min(tag.size() + 2, rest.size()));
  }
  values[kMessage] = Value::of_text(rest);
  return !first.empty();
}

}  // namespace

std::vector<Field> SyslogLines::fields() {
  return {{"time", FieldType::Time}, {"host"}, {"app"}, {"pid"}, {"message"}};
}

std::optional<int64_t> SyslogLines::take_time(std::string_view& line) {
  const bool is_iso = !line.empty() && is_digit(line.front());
  const size_t colon = line.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const std::string_view text = line.substr(0, line.find(' ', colon));
  line.remove_prefix(std::min(text.size() + 1, line.size()));
  if (text != last_text_) {
    last_text_ = text;
    last_time_ = is_iso ? parse_time(text, zone_) : without_year_.parse(text, zone_);
  }
  return last_time_;
}

bool SyslogLines::split(std::string_view line, std::span<Value> values) {
  const bool is_5424 = take_priority(line) && take_prefix(line, "1 ");
  if (is_5424 && take_prefix(line, "- ")) {
    values[kLoggedAt] = Value();
  } else if (const std::optional<int64_t> time = take_time(line)) {
    values[kLoggedAt] = Value::of_int(*time);
  } else {
    return false;
  }
  return is_5424 ? split_rest_of_5424(line, values) : split_rest_of_3164(line, values);
}

}  // namespace storm
