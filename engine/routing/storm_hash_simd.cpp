// Highway compiles this file once for each instruction set, and picks one when the program runs.
#include "engine/routing/storm_hash.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/routing/storm_hash_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace storm::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Lanes = hn::CappedTag<uint32_t, 16>;
using Words = hn::Vec<Lanes>;

constexpr uint32_t power(uint32_t base, int exponent) {
  return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

constexpr uint32_t kInverseOf31 = 0xBDEF7BDF;
static_assert(kInverseOf31 * 31 == 1);

/// The hash of the four ASCII characters in each lane.
HWY_INLINE Words hash_quad(Words quad) {
  const Lanes d;
  const Words every_other = hn::Set(d, 0x00FF00FF);
  const Words firsts = hn::And(quad, every_other);
  const Words pairs =
      hn::Add(hn::Sub(hn::ShiftLeft<5>(firsts), firsts), hn::And(hn::ShiftRight<8>(quad), every_other));
  return hn::Add(hn::Mul(hn::And(pairs, hn::Set(d, 0xFFFF)), hn::Set(d, 31 * 31)), hn::ShiftRight<16>(pairs));
}

/// Undoes `Count` trailing zero characters in the lanes where `padding` has that bit.
template <uint32_t Count>
HWY_INLINE Words unpad(Words hash, Words padding) {
  const Lanes d;
  constexpr uint32_t kFactor = power(kInverseOf31, Count);
  return hn::IfThenElse(hn::TestBit(padding, hn::Set(d, Count)), hn::Mul(hash, hn::Set(d, kFactor)), hash);
}

/// A lane holds one value. Inline ASCII text is hashed as if it had 16 characters, and its padding is
/// then divided out, which works because 31 is odd. Other values take the plain way.
void mix(const Value* values, uint32_t* hashes, size_t count) {
  const Lanes d;
  const Words stride = hn::Set(d, power(31, 4));
  size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    Words w0 = hn::Zero(d), w1 = w0, w2 = w0, w3 = w0;
    hn::LoadInterleaved4(d, reinterpret_cast<const uint32_t*>(values + i), w0, w1, w2, w3);
    const Words tags = hn::ShiftRight<24>(w3);
    w3 = hn::And(w3, hn::Set(d, 0x00FFFFFF));
    Words hash = hn::Add(hn::Mul(hash_quad(w0), stride), hash_quad(w1));
    hash = hn::Add(hn::Mul(hash, stride), hash_quad(w2));
    hash = hn::Mul(hn::Add(hn::Mul(hash, stride), hash_quad(w3)), hn::Set(d, kInverseOf31));
    const Words padding = hn::Not(tags);  // Its low four bits are 15 less the length.
    hash = unpad<8>(unpad<4>(unpad<2>(unpad<1>(hash, padding), padding), padding), padding);

    const Words high_bits = hn::And(hn::Or(hn::Or(w0, w1), hn::Or(w2, w3)), hn::Set(d, 0x80808080));
    const auto hashed =
        hn::And(hn::TestBit(tags, hn::Set(d, Value::kInlineTag)), hn::Eq(high_bits, hn::Zero(d)));
    const Words before = hn::Mul(hn::LoadU(d, hashes + i), hn::Set(d, 31));
    hn::StoreU(hn::Add(before, hn::IfThenElseZero(hashed, hash)), d, hashes + i);
    if (hn::AllTrue(d, hashed)) continue;
    uint64_t others = 0;
    hn::StoreMaskBits(d, hn::Not(hashed), reinterpret_cast<uint8_t*>(&others));
    for (; others != 0; others &= others - 1) {
      const size_t row = i + static_cast<size_t>(std::countr_zero(others));
      hashes[row] += java_hash(values[row]);
    }
  }
  for (; i < count; ++i) hashes[i] = 31 * hashes[i] + java_hash(values[i]);
}

}  // namespace
}  // namespace storm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace storm {

HWY_EXPORT(mix);

void mix_java_hashes(std::span<const Value> values, std::span<uint32_t> hashes) {
  HWY_DYNAMIC_DISPATCH(mix)(values.data(), hashes.data(), values.size());
}

}  // namespace storm
#endif
