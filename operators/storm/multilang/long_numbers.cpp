#include "operators/storm/multilang/long_numbers.h"

#include <algorithm>
#include <charconv>

#include "engine/base/text.h"

namespace storm::multilang {
namespace {

bool is_long_number(std::string_view token) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(token.begin(), token.end(), number);
  const bool is_json = !token.starts_with('0') && !token.starts_with("-0");
  return error == std::errc::result_out_of_range && end == token.end() && is_json;
}

template <typename Exchange>
std::string exchange_long_numbers(std::string_view json, Exchange exchange) {
  std::string changed;
  size_t copied = 0;
  for (size_t at = 0; at < json.size(); ++at) {
    if (json[at] == '"') {
      for (++at; at < json.size() && json[at] != '"'; ++at) at += json[at] == '\\' ? 1 : 0;
    } else if (json[at] == '-' || is_digit(json[at])) {
      const size_t end = std::min(json.find_first_not_of("0123456789+-.eE", at), json.size());
      if (const std::string_view token = json.substr(at, end - at); is_long_number(token)) {
        changed.append(json.substr(copied, at - copied)).append(exchange(token));
        copied = end;
      }
      at = end - 1;
    }
  }
  changed.append(json.substr(copied));
  return changed;
}

}  // namespace

std::string LongNumbers::hide(std::string_view json) {
  return exchange_long_numbers(json, [&](std::string_view number) {
    numbers_.emplace_back(number);
    return std::to_string(kFirstStandIn + numbers_.size() - 1);
  });
}

std::string LongNumbers::restore(std::string_view json) const {
  if (numbers_.empty()) return std::string(json);
  return exchange_long_numbers(json, [&](std::string_view stand_in) {
    return numbers_.at(std::stoull(std::string(stand_in)) - kFirstStandIn);
  });
}

}  // namespace storm::multilang
