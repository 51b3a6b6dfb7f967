#include "operators/kit/formats/nginx_line.h"

#include <algorithm>
#include <optional>

#include "engine/base/text.h"
#include "operators/kit/formats/log_escapes.h"

namespace storm {
namespace {

enum Position : uint8_t { kIp, kUser, kTime, kMethod, kPath, kStatus, kBytes, kReferer, kAgent };

using Part = std::optional<std::string_view>;

/// Removes the text before `mark`, and the mark. Nothing if there is no mark, or nothing before it.
Part take_until(std::string_view& text, std::string_view mark) {
  const size_t at = text.find(mark);
  if (at == 0 || at == std::string_view::npos) return std::nullopt;
  const std::string_view before = text.substr(0, at);
  text.remove_prefix(at + mark.size());
  return before;
}

/// Removes a space and then text in quotes, in which a backslash escapes the next character.
Part take_quoted(std::string_view& text) {
  if (!text.starts_with(" \"")) return std::nullopt;
  const std::string_view rest = text.substr(2);
  const size_t end = find_closing_quote(rest);
  if (end == std::string_view::npos) return std::nullopt;
  text = rest.substr(end + 1);
  return rest.substr(0, end);
}

/// Removes a space and then digits or a dash.
Part take_count(std::string_view& text) {
  if (!text.starts_with(' ')) return std::nullopt;
  const std::string_view count = text.substr(1, text.find(' ', 1) - 1);
  text.remove_prefix(1 + count.size());
  return count == "-" || (!count.empty() && std::ranges::all_of(count, is_digit)) ? Part(count)
                                                                                  : std::nullopt;
}

void split_request(std::string_view request, std::span<Value> values) {
  const Part method = take_until(request, " ");
  const Part path = take_until(request, " ");
  const bool sound = method && path && request.starts_with("HTTP/") &&
                     std::ranges::all_of(*method, [](char c) { return (c >= 'A' && c <= 'Z') || c == '-'; });
  values[kMethod] = sound ? Value::of_text(*method) : Value();
  values[kPath] = sound ? Value::of_text(*path) : Value();
}

}  // namespace

std::vector<Field> nginx_fields() {
  return {{"ip"},
          {"user"},
          {"time", FieldType::Time},
          {"method"},
          {"path"},
          {"status", FieldType::Int},
          {"bytes", FieldType::Int},
          {"referer"},
          {"agent"}};
}

bool split_nginx_line(std::string_view line, std::span<Value> values) {
  const Part ip = take_until(line, " ");
  const Part identity = take_until(line, " ");
  const Part user = take_until(line, " [");
  const Part time = take_until(line, "]");
  const Part request = take_quoted(line);
  const Part status = take_count(line);
  const Part bytes = take_count(line);
  if (!ip || !identity || !user || !time || !request || !status || !bytes) return false;
  // In another format with more before the address, such as a host name, the fields would be shifted.
  if (identity != "-" && user->find(' ') != std::string_view::npos) return false;
  values[kIp] = Value::of_text(*ip);
  values[kUser] = Value::of_text(*user);
  values[kTime] = Value::of_text(*time);
  split_request(*request, values);
  values[kStatus] = status == "-" ? Value() : Value::of_text(*status);
  values[kBytes] = bytes == "-" ? Value() : Value::of_text(*bytes);
  values[kReferer] = values[kAgent] = Value();
  if (line.empty()) return true;

  const Part referer = take_quoted(line);
  const Part agent = take_quoted(line);
  if (!referer || !agent) return false;
  values[kReferer] = Value::of_text(*referer);
  values[kAgent] = Value::of_text(*agent);
  return line.empty() || (line.front() == ' ' && line.find('\r') == std::string_view::npos);
}

}  // namespace storm
