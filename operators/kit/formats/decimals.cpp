#include "operators/kit/formats/decimals.h"

#include <algorithm>
#include <iterator>

#include "engine/base/text.h"
#include "engine/tuple/value.h"

namespace storm {

void append_with_decimals(std::string& out, std::string_view number, int decimals) {
  const size_t mark = std::min(number.find_first_of("eE"), number.size());
  const std::string_view significand = number.substr(0, mark);
  std::string digits;
  std::ranges::copy_if(significand, std::back_inserter(digits), is_digit);
  digits.erase(0, digits.find_first_not_of('0'));

  // The digits are made those of a whole number of the last places.
  int64_t shift = decimals;
  if (const size_t point = significand.find('.'); point != std::string_view::npos)
    shift -= static_cast<int64_t>(mark - point - 1);
  if (mark < number.size() && !digits.empty())
    shift += parse_number(number.substr(mark + 1)).value_or(Value()).as_int();
  const int64_t kept = std::ssize(digits) + shift;
  const bool rounds_up = shift < 0 && kept >= 0 && digits[static_cast<size_t>(kept)] >= '5';
  digits.resize(digits.empty() ? 0 : static_cast<size_t>(std::max<int64_t>(kept, 0)), '0');
  if (rounds_up) {
    auto digit = digits.rbegin();
    for (; digit != digits.rend() && *digit == '9'; ++digit) *digit = '0';
    if (digit == digits.rend()) {
      digits.insert(0, 1, '1');
    } else {
      ++*digit;
    }
  }

  if (number.starts_with('-') && !digits.empty()) out += '-';
  const auto places = static_cast<size_t>(decimals);
  if (digits.size() <= places) digits.insert(0, places + 1 - digits.size(), '0');
  if (places > 0) digits.insert(digits.size() - places, 1, '.');
  out += digits;
}

}  // namespace storm
