#include "operators/keyed/exact_sum.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "engine/data/bytes.h"
#include "engine/data/text.h"

namespace storm {
namespace {

/// Digits are taken this many at a time, which leaves room for 10^20 terms.
constexpr int64_t kPieceDigits = 18;
/// No double has a digit beyond these. What is smaller can only break a tie, and does that from here too.
constexpr int64_t kLeastExponent = -1200;
constexpr int64_t kMostExponent = 400;

void put_wide(ByteWriter& out, __int128_t number) {
  out.put_int(static_cast<int64_t>(number >> 64));
  out.put_count(static_cast<uint64_t>(number));
}

__int128_t read_wide(ByteReader& in) {
  // No run has terms enough to get this far, and sums of such numbers still fit.
  constexpr int64_t kFurthest = int64_t{1} << 53;
  const __int128_t high = in.integer();
  ByteReader::require(high > -kFurthest && high < kFurthest);
  return high << 64 | in.count();
}

/// As the nearest double and what is left, so that none of its bits is lost.
void put_long(ByteWriter& out, long double number) {
  const auto nearest = static_cast<double>(number);
  out.put_value(Value::of_float(nearest));
  out.put_value(Value::of_float(std::isfinite(nearest) ? static_cast<double>(number - nearest) : 0));
}

long double read_long(ByteReader& in) {
  const long double nearest = in.value().as_float();
  return nearest + in.value().as_float();
}

/// The digits, last first, of the sum of `places[i]` times 10^i. Nothing if it is negative.
std::optional<std::string> carry_digits(const std::vector<__int128_t>& places, int sign) {
  std::string digits;
  __int128_t carry = 0;
  for (size_t i = 0; i < places.size() || carry > 0; ++i) {
    if (i < places.size()) carry += sign * places[i];
    const auto digit = static_cast<int>((carry % 10 + 10) % 10);
    digits += static_cast<char>('0' + digit);
    carry = (carry - digit) / 10;
  }
  return carry < 0 ? std::nullopt : std::optional(digits);
}

}  // namespace

void ExactSum::add(const Value& value) {
  ++terms_;
  if (value.is_int()) {
    whole_ += value.as_int();
  } else if (value.is_float()) {
    floats_ += value.as_float();
    all_ints_ = false;
  } else {
    add_decimal_text(trim(value.as_text()));
  }
}

void ExactSum::add_decimal_text(std::string_view text) {
  const int sign = text.starts_with('-') ? -1 : 1;
  const auto mark =
      static_cast<size_t>(std::ranges::find(text, 'e', [](char c) { return ascii_lower(c); }) - text.begin());
  const std::string_view digits = text.substr(0, mark);
  int64_t exponent = 0;
  if (mark < text.size()) {
    // Only zero can have an exponent beyond this and still be a number.
    exponent = static_cast<int64_t>(
        std::clamp(parse_number(text.substr(mark + 1)).value_or(Value()).as_number(), -1e9, 1e9));
  }
  const size_t point = digits.find('.');
  if (point != std::string_view::npos) exponent -= static_cast<int64_t>(digits.size() - point - 1);
  all_ints_ = all_ints_ && point == std::string_view::npos && mark == text.size();

  int64_t piece = 0;
  int64_t scale = 1;
  int64_t taken = 0;
  for (size_t i = digits.size(); i-- > 0;) {
    if (!is_digit(digits[i])) continue;
    piece += scale * (digits[i] - '0');
    scale *= 10;
    if (++taken < kPieceDigits) continue;
    add_decimal(sign * std::exchange(piece, 0), exponent);
    exponent += std::exchange(taken, 0);
    scale = 1;
  }
  add_decimal(sign * piece, exponent);
}

void ExactSum::add_decimal(__int128_t digits, int64_t exponent) {
  if (exponent == 0 || digits == 0) {
    whole_ += digits;
    return;
  }
  exponent = std::max(exponent, kLeastExponent);
  const auto found = std::ranges::lower_bound(decimals_, exponent, {}, &Decimal::exponent);
  if (found != decimals_.end() && found->exponent == exponent) {
    found->digits += digits;
  } else {
    decimals_.insert(found, {digits, exponent});
  }
}

void ExactSum::merge(const ExactSum& other) {
  whole_ += other.whole_;
  floats_ += other.floats_;
  for (const auto& [digits, exponent] : other.decimals_) add_decimal(digits, exponent);
  terms_ += other.terms_;
  all_ints_ = all_ints_ && other.all_ints_;
}

std::string ExactSum::exact_text() const {
  const int64_t least = decimals_.empty() ? 0 : std::min<int64_t>(0, decimals_.front().exponent);
  const int64_t most = decimals_.empty() ? 0 : std::max<int64_t>(0, decimals_.back().exponent);
  std::vector<__int128_t> places(static_cast<size_t>(most - least + 1));
  places[static_cast<size_t>(-least)] = whole_;
  for (const auto& [digits, exponent] : decimals_) places[static_cast<size_t>(exponent - least)] = digits;
  const std::optional<std::string> positive = carry_digits(places, 1);
  std::string text = positive ? *positive : carry_digits(places, -1).value_or("") + '-';
  std::ranges::reverse(text);
  return least == 0 ? text : text + 'e' + std::to_string(least);
}

double ExactSum::nearest_float() const {
  const double exact =
      decimals_.empty() ? static_cast<double>(whole_) : std::strtod(exact_text().c_str(), nullptr);
  return floats_ == 0 ? exact : static_cast<double>(floats_ + exact);
}

std::optional<Value> ExactSum::total() const {
  if (!all_ints_) return Value::of_float(nearest_float());
  if (decimals_.empty() && whole_ == static_cast<int64_t>(whole_))
    return Value::of_int(static_cast<int64_t>(whole_));
  const std::optional<Value> number = parse_number(exact_text());
  return number && number->is_int() ? number : std::nullopt;
}

void ExactSum::save(std::string& out) const {
  ByteWriter state;
  put_wide(state, whole_);
  put_long(state, floats_);
  state.put_count(terms_);
  state.put_flag(all_ints_);
  for (const auto& [digits, exponent] : decimals_) {
    put_wide(state, digits);
    state.put_int(exponent);
  }
  out = state.take();
}

ExactSum ExactSum::restore(std::string_view bytes) {
  ByteReader state(bytes);
  ExactSum sum;
  sum.whole_ = read_wide(state);
  sum.floats_ = read_long(state);
  sum.terms_ = state.count();
  sum.all_ints_ = state.flag();
  while (!state.empty()) {
    sum.decimals_.push_back({read_wide(state), state.integer()});
    ByteReader::require(sum.decimals_.back().exponent <= kMostExponent);
  }
  return sum;
}

}  // namespace storm
