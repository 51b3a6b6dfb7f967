#include "operators/kit/formats/access_log.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/base/text.h"
#include "operators/kit/formats/log_escapes.h"

namespace storm {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

FieldType type_of_variable(const std::string& name) {
  static const std::set<std::string> kInts = {"status",
                                              "body_bytes_sent",
                                              "bytes_sent",
                                              "bytes_transferred",
                                              "request_length",
                                              "remote_port",
                                              "server_port",
                                              "connection",
                                              "connection_requests",
                                              "pid",
                                              "request_time_ms",
                                              "request_time_us",
                                              "upstream_status",
                                              "upstream_bytes_sent",
                                              "upstream_bytes_received",
                                              "upstream_response_length"};
  static const std::set<std::string> kFloats = {
      "request_time",         "connection_time",        "gzip_ratio",         "upstream_connect_time",
      "upstream_header_time", "upstream_response_time", "upstream_queue_time"};
  if (name == "time_local" || name == "time_iso8601" || name == "msec") return FieldType::Time;
  return kInts.contains(name) ? FieldType::Int : kFloats.contains(name) ? FieldType::Float : FieldType::Any;
}

bool is_one_word(const std::string& name) {
  static const std::set<std::string> kWords = {
      "host",        "hostname",        "remote_logname", "request_id",   "request_method",       "scheme",
      "server_name", "server_protocol", "ssl_cipher",     "ssl_protocol", "upstream_cache_status"};
  return kWords.contains(name) || (name.ends_with("_addr") && name != "upstream_addr");
}

/// The size of the `, ` or ` : ` that the text starts with, or 0.
size_t separator_of_tries(std::string_view text) {
  return text.starts_with(", ") ? 2 : text.starts_with(" : ") ? 3 : 0;
}

}  // namespace

AccessLog::AccessLog(const LogDirective& directive) : before_(directive.before) {
  auto quotes = std::ranges::count(before_, '"');
  for (const LogDirective::Variable& variable : directive.variables) {
    const std::string& name = variable.name;
    const FieldType type = type_of_variable(name);
    Part& part = parts_.emplace_back(Part{variable, 0, quotes % 2 == 1, is_one_word(name)});
    quotes += std::ranges::count(variable.behind, '"');
    if (name == "upstream_addr" || name == "http_x_forwarded_for") part.tries = Tries::Kept;
    if (name.starts_with("upstream_") && type != FieldType::Any)
      part.tries = name == "upstream_status" ? Tries::Last : Tries::Sum;
    // Nothing ends the last one, which would take in any further fields.
    const bool is_free_text = part.spaces > 0 || part.tries != Tries::One || name.find("http_") != kNowhere ||
                              name == "remote_user";
    if (&variable == &directive.variables.back() && variable.behind.empty() && !is_free_text)
      part.is_word = true;
    const char mark = part.behind.empty() ? '\0' : part.behind.front();
    if (mark == ' ')
      part.is_plain = part.spaces == 0 && part.tries == Tries::One &&
                      (part.behind.size() == 1 || part.is_word || type != FieldType::Any);
    if (mark == ']' || mark == '"') part.is_plain = true;
    if (mark == ' ' && part.is_plain) part.is_word = false;
    part.field = static_cast<size_t>(std::ranges::find(fields_, name, &Field::name) - fields_.begin());
    if (part.field == fields_.size()) fields_.push_back({name, type});
  }
}

size_t AccessLog::find_end(const Part& part, std::string_view text, bool is_last) {
  if (part.behind.empty()) return is_last ? text.size() : text.find('/');
  const char mark = part.behind.front();
  if (mark == '"' && part.is_quoted) return find_closing_quote(text);
  // An address may have colons of its own.
  if (mark == ':' && part.name.ends_with("_addr"))
    return text.substr(0, text.find_first_of(" \"")).rfind(':');
  size_t from = 0;
  for (size_t spaces = mark == ' ' ? part.spaces : 0; spaces > 0; --spaces) from = text.find(' ', from) + 1;
  while (part.tries != Tries::One && mark == ' ') {
    const size_t end = std::min(text.find_first_of(", ", from), text.size());
    const size_t separator = separator_of_tries(text.substr(end));
    if (separator == 0) break;
    from = end + separator;
  }
  if (part.is_plain) return text.find(mark);
  for (const char* at = text.begin() + from; (at = find_nearby(at, text.end(), mark)) != text.end(); ++at) {
    if (has_short_prefix({at, text.end()}, part.behind)) return static_cast<size_t>(at - text.begin());
  }
  return kNowhere;
}

Value AccessLog::of_tries(std::string_view text, Tries tries) {
  Value result;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view one = rest.substr(0, rest.find_first_of(", "));
    rest.remove_prefix(one.size());
    const size_t separator = separator_of_tries(rest);
    const std::optional<Value> number = one == "-" ? Value() : parse_number(one);
    if (!number || (separator == 0 && !rest.empty())) return Value::of_text(text);
    rest.remove_prefix(separator);
    if (tries == Tries::Last || result.is_null()) {
      result = *number;
    } else if (!number->is_null()) {
      // nginx gives times to the millisecond.
      result = Value::of_float(std::round((result.as_number() + number->as_number()) * 1000) / 1000);
    }
  }
  return result;
}

bool AccessLog::split(std::string_view line, std::span<Value> values, TextStore& store) const {
  if (!take_prefix(line, before_)) return false;
  const bool has_escapes = line.find('\\') != kNowhere;
  for (const Part& part : parts_) {
    const bool ends_at_mark = part.is_plain && !has_escapes;
    const size_t end =
        ends_at_mark
            ? static_cast<size_t>(find_nearby(line.begin(), line.end(), part.behind.front()) - line.begin())
            : find_end(part, line, &part == &parts_.back());
    if (end == kNowhere) return false;
    const std::string_view text(line.begin(), line.begin() + end);
    line.remove_prefix(end);
    if (ends_at_mark && part.behind.size() == 1 && !line.empty()) {
      line.remove_prefix(1);
    } else if (!take_prefix(line, part.behind)) {
      return false;
    }
    if (part.is_word && find_nearby(text.begin(), text.end(), ' ') != text.end()) return false;

    Value& value = values[part.field];
    if (text.size() == 1 && text.front() == '-') {
      value = Value();
    } else if (part.tries >= Tries::Sum) {
      value = of_tries(text, part.tries);
    } else if (has_escapes) {
      value = without_log_escapes(text, store);
    } else {
      value = end + line.size() >= sizeof(Value) ? Value::of_padded_text(text.data(), text.size())
                                                 : Value::of_text(text);
    }
  }
  return line.empty();
}

}  // namespace storm
