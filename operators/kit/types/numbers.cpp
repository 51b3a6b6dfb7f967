#include "operators/kit/types/numbers.h"

#include <utf8proc.h>

#include <algorithm>

#include "engine/base/text.h"
#include "operators/kit/types/untyped.h"

namespace storm {
namespace {

constexpr size_t kGroupDigits = 3;

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

/// Gives whether it was a minus.
bool take_sign(std::string_view& text) {
  return !take_prefix(text, "+") && (take_prefix(text, "-") || take_prefix(text, "−"));
}

bool is_first_group(std::string_view digits) {
  return !digits.empty() && digits.size() <= kGroupDigits && digits.front() != '0';
}

bool is_currency_sign(char32_t c) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(c)) == UTF8PROC_CATEGORY_SC;
}

/// Removes a currency sign from either end, and gives it.
std::string_view take_currency(std::string_view& text) {
  if (text.empty()) return {};
  const std::string_view whole = text;
  if (std::string_view rest = whole; is_currency_sign(take_code_point(rest))) {
    text = unpadded(rest);
    return whole.substr(0, whole.size() - rest.size());
  }
  size_t last = whole.size() - 1;
  while (last > 0 && (whole[last] & 0xC0) == 0x80) --last;
  if (std::string_view sign = whole.substr(last); !is_currency_sign(take_code_point(sign))) return {};
  text = unpadded(whole.substr(0, last));
  return whole.substr(last);
}

bool take_brackets(std::string_view& text) {
  if (!text.starts_with('(') || !text.ends_with(')')) return false;
  text = unpadded(text.substr(1, text.size() - 2));
  return true;
}

}  // namespace

Amount split_amount(std::string_view text) {
  std::string_view currency = take_currency(text);
  const bool bracketed = take_brackets(text);
  const char* unsigned_start = text.begin();
  const bool negative = bracketed || take_sign(text);
  const std::string_view sign = negative ? "-" : text.begin() != unsigned_start ? "+" : "";
  if (currency.empty()) currency = take_currency(text);
  return {std::string(sign).append(text), std::string(currency)};
}

std::optional<std::string> plain_number(std::string_view text, char decimal) {
  std::string plain = take_sign(text) ? "-" : "";
  const std::string_view first = take_digits(text);
  plain += first;
  for (const std::string_view mark : {decimal == '.' ? "," : ".", " ", "\u00A0", "\u202F", "'", "’"}) {
    if (!is_first_group(first) || !text.starts_with(mark)) continue;
    while (take_prefix(text, mark)) {
      const std::string_view group = take_digits(text);
      if (group.size() != kGroupDigits) return std::nullopt;
      plain += group;
    }
    break;
  }
  if (take_prefix(text, {&decimal, 1})) plain.append(".").append(take_digits(text));
  if (!text.empty() && ascii_lower(text.front()) != 'e') return std::nullopt;
  return plain.append(text);
}

std::optional<char> ambiguous_mark(std::string_view text) {
  if (text.size() <= kGroupDigits) return std::nullopt;
  const char mark = text[text.size() - kGroupDigits - 1];
  if (mark != '.' && mark != ',') return std::nullopt;
  take_sign(text);
  const bool fits = is_first_group(take_digits(text)) && take_prefix(text, {&mark, 1}) &&
                    take_digits(text).size() == kGroupDigits && text.empty();
  return fits ? std::optional(mark) : std::nullopt;
}

}  // namespace storm
