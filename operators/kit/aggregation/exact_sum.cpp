#include "operators/kit/aggregation/exact_sum.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "engine/base/text.h"
#include "engine/tuple/bytes.h"
#include "operators/kit/types/untyped.h"

namespace storm {
namespace {

/// Digits are taken this many at a time, which leaves room for 10^20 terms.
constexpr int64_t kPieceDigits = 18;
/// No double, and no square of one, has a digit that matters beyond these. What is smaller can only break a
/// tie, and does that from here too.
constexpr int64_t kLeastExponent = -1200;
constexpr int64_t kMostExponent = 800;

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

/// 10^0 to 10^18.
constexpr auto kPowersOfTen = [] {
  std::array<int64_t, kPieceDigits + 1> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();
/// A float holds every whole number below this.
constexpr int64_t kExactInFloat = int64_t{1} << 53;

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
    add_float(value.as_float());
    all_ints_ = false;
  } else {
    add_decimal_text(unpadded(value.as_text()));
  }
}

void ExactSum::add_float(double number) {
  constexpr int64_t kPlaces = 6;
  constexpr auto kScale = static_cast<double>(kPowersOfTen[kPlaces]);
  if (!std::isfinite(number)) {
    infinite_ += number;
    return;
  }
  // No two decimals of up to 15 digits have the same float, so one that gives it back is the one it prints
  // as.
  const auto scaled =
      std::abs(number) < 1e9 ? static_cast<int64_t>(number * kScale + std::copysign(0.5, number)) : 0;
  if (static_cast<double>(scaled) / kScale == number) return add_decimal(scaled, -kPlaces);
  std::array<char, 32> printed{};
  const char* end = std::to_chars(printed.begin(), printed.end(), number, std::chars_format::scientific).ptr;
  add_decimal_text({printed.data(), end});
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
  infinite_ += other.infinite_;
  for (const auto& [digits, exponent] : other.decimals_) add_decimal(digits, exponent);
  terms_ += other.terms_;
  all_ints_ = all_ints_ && other.all_ints_;
}

template <typename Visit>
void ExactSum::for_each_piece(Visit visit) const {
  const auto cut = [&](Decimal part) {
    constexpr int64_t kPiece = kPowersOfTen[kPieceDigits];
    for (; part.digits >= kPiece || part.digits <= -kPiece;
         part.digits /= kPiece, part.exponent += kPieceDigits)
      visit(part.digits % kPiece, part.exponent);
    if (part.digits != 0) visit(part.digits, part.exponent);
  };
  cut({whole_, 0});
  std::ranges::for_each(decimals_, cut);
}

void ExactSum::add_product(const ExactSum& one, const ExactSum& other) {
  if (one.infinite_ != 0 || other.infinite_ != 0) infinite_ = NAN;
  one.for_each_piece([&](__int128_t digits, int64_t exponent) {
    other.for_each_piece([&](__int128_t factor, int64_t its_exponent) {
      ExactSum product;
      product.whole_ = digits * factor;
      product.for_each_piece(
          [&](__int128_t piece, int64_t shift) { add_decimal(piece, exponent + its_exponent + shift); });
    });
  });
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

std::optional<ExactSum::Decimal> ExactSum::short_form() const {
  const auto is_used = [](const Decimal& part) { return part.digits != 0; };
  const auto finest = std::ranges::find_if(decimals_, is_used);
  int64_t exponent = finest == decimals_.end() ? 0 : std::min<int64_t>(0, finest->exponent);
  __int128_t sum = 0;
  const auto add_scaled = [&](const Decimal& part) {
    if (!is_used(part)) return true;
    if (part.exponent - exponent > kPieceDigits || part.digits != static_cast<int64_t>(part.digits))
      return false;
    sum += part.digits * kPowersOfTen[static_cast<size_t>(part.exponent - exponent)];
    return true;
  };
  if (exponent < -kPieceDigits || !add_scaled({whole_, 0}) || !std::ranges::all_of(decimals_, add_scaled) ||
      sum != static_cast<int64_t>(sum))
    return std::nullopt;
  auto digits = static_cast<int64_t>(sum);
  for (; exponent < 0 && digits % 10 == 0; ++exponent) digits /= 10;
  return digits > -kExactInFloat && digits < kExactInFloat ? std::optional(Decimal{digits, exponent})
                                                           : std::nullopt;
}

double ExactSum::divided_by(uint64_t divisor) const {
  if (infinite_ != 0) return infinite_;
  if (const std::optional<Decimal> sum = short_form()) {
    // One division of two exact floats rounds only once.
    const __int128_t below = __int128_t{kPowersOfTen[static_cast<size_t>(-sum->exponent)]} * divisor;
    if (below < kExactInFloat)
      return static_cast<double>(static_cast<int64_t>(sum->digits)) /
             static_cast<double>(static_cast<int64_t>(below));
  }
  return std::strtod(exact_text().c_str(), nullptr) / static_cast<double>(divisor);
}

std::optional<Value> ExactSum::total() const {
  if (!all_ints_) return Value::of_float(nearest());
  if (decimals_.empty() && whole_ == static_cast<int64_t>(whole_))
    return Value::of_int(static_cast<int64_t>(whole_));
  const std::optional<Value> number = parse_number(exact_text());
  return number && number->is_int() ? number : std::nullopt;
}

void ExactSum::save(std::string& out) const {
  ByteWriter state;
  put_wide(state, whole_);
  // The format has room for a float that is added to the rest, and for the error of its rounding.
  state.put_value(Value::of_float(infinite_));
  state.put_value(Value::of_float(0));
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
  const double rest = state.value().as_float();
  state.value();
  sum.terms_ = state.count();
  sum.all_ints_ = state.flag();
  while (!state.empty()) {
    sum.decimals_.push_back({read_wide(state), state.integer()});
    ByteReader::require(sum.decimals_.back().exponent <= kMostExponent);
  }
  sum.add_float(rest);
  return sum;
}

}  // namespace storm
