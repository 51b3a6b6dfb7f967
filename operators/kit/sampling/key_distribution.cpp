#include "operators/kit/sampling/key_distribution.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace storm {
namespace {

/// Number `index` of the SplitMix64 sequence that starts from `seed`.
uint64_t split_mix(uint64_t seed, uint64_t index) {
  uint64_t bits = seed + (index + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

/// From 0 up to but not including 1.
double fraction(uint64_t bits) {
  return static_cast<double>(bits >> 11) * 0x1p-53;
}

}  // namespace

KeyDistribution::KeyDistribution(uint64_t keys, double zipf, HotKeys hot, uint64_t seed,
                                 std::string_view stream_name)
    : keys_(keys), hot_(std::move(hot)), seed_(split_mix(seed, 0)) {
  for (const char c : stream_name) seed_ = split_mix(seed_, static_cast<uint8_t>(c));
  double sum = 0;
  for (uint64_t rank = 1; zipf > 0 && rank <= keys; ++rank) {
    sum += std::pow(static_cast<double>(rank), -zipf);
    cumulative_.push_back(sum);
  }
}

Value KeyDistribution::key_of(uint64_t tuple) const {
  double draw = hot_.empty() ? 0 : fraction(split_mix(seed_, 2 * tuple));
  for (const auto& [key, share] : hot_) {
    if (draw < share) return Value::of_text(key);
    draw -= share;
  }
  const uint64_t bits = split_mix(seed_, 2 * tuple + 1);
  auto index = static_cast<uint64_t>(static_cast<__uint128_t>(bits) * keys_ >> 64);
  if (!cumulative_.empty()) {
    const auto found = std::ranges::lower_bound(cumulative_, fraction(bits) * cumulative_.back());
    index = static_cast<uint64_t>(found - cumulative_.begin());
  }
  std::array<char, Value::kInlineBytes> name{'k'};
  return Value::of_text({name.data(), std::to_chars(&name[1], name.end(), index).ptr});
}

}  // namespace storm
