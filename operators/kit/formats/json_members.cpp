#include "operators/kit/formats/json_members.h"

#include <algorithm>

#include "engine/base/text.h"

namespace storm {
namespace {

/// Of the string whose opening quote is at `at`.
size_t closing_quote(std::string_view json, size_t at) {
  for (++at; at < json.size() && json[at] != '"';) at += json[at] == '\\' ? 2U : 1U;
  return at;
}

/// The position of the comma or the brace behind the value that starts at `at`.
size_t end_of_value(std::string_view json, size_t at) {
  for (size_t depth = 0; at < json.size(); ++at) {
    const char c = json[at];
    if (c == '"') {
      at = closing_quote(json, at);
    } else if (c == '{' || c == '[') {
      ++depth;
    } else if (depth == 0 && (c == ',' || c == '}')) {
      break;
    } else if (c == '}' || c == ']') {
      --depth;
    }
  }
  return std::min(at, json.size());
}

}  // namespace

bool JsonMembers::next() {
  size_t at = 0;
  while (at < rest_.size() && rest_[at] != '"') ++at;
  const size_t key_end = closing_quote(rest_, at) + 1;
  if (key_end >= rest_.size()) return false;
  key_ = rest_.substr(at, key_end - at);
  for (at = key_end; at < rest_.size() && (rest_[at] == ':' || is_space(rest_[at]));) ++at;
  const size_t end = end_of_value(rest_, at);
  value_ = rest_.substr(at, end - at);
  while (!value_.empty() && is_space(value_.back())) value_.remove_suffix(1);
  rest_.remove_prefix(end);
  return true;
}

}  // namespace storm
