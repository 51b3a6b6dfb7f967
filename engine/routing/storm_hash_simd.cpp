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

/// Of inline ASCII text. It is hashed as if it had 16 characters, and its padding is then divided out,
/// which works because 31 is odd.
HWY_INLINE Words hash_ascii(const Words (&words)[4], Words tags) {
  const Lanes d;
  Words hash = hash_quad(words[0]);
  for (size_t i = 1; i < 4; ++i) hash = hn::Add(hn::Mul(hash, hn::Set(d, power(31, 4))), hash_quad(words[i]));
  const Words padding = hn::Not(tags);  // Its low four bits are 15 less the length.
  hash = hn::Mul(hash, hn::Set(d, kInverseOf31));
  return unpad<8>(unpad<4>(unpad<2>(unpad<1>(hash, padding), padding), padding), padding);
}

/// Of inline text whose characters have up to three bytes, and so one UTF-16 unit each; byte by byte.
HWY_INLINE Words hash_utf8(const Words (&words)[4], Words tags) {
  const Lanes d;
  Words before = hn::Zero(d);  // The hash without the unit that is being decoded.
  Words unit = hn::Zero(d);
#pragma GCC unroll 15
  for (uint32_t i = 0; i < Value::kInlineBytes; ++i) {
    const Words byte =
        hn::And(hn::ShiftRightSame(words[i / 4], static_cast<int>(i % 4 * 8)), hn::Set(d, 0xFF));
    const auto continues = hn::Eq(hn::ShiftRight<6>(byte), hn::Set(d, 2));
    const auto begins = hn::AndNot(continues, hn::Gt(tags, hn::Set(d, Value::kInlineTag + i)));
    const Words hash = hn::Add(before, unit);
    before = hn::IfThenElse(begins, hn::Sub(hn::ShiftLeft<5>(hash), hash), before);
    const Words lead =
        hn::IfThenElse(hn::TestBit(byte, hn::Set(d, 0x80)), hn::And(byte, hn::Set(d, 0x1F)), byte);
    unit = hn::IfThenElse(continues, hn::Or(hn::ShiftLeft<6>(unit), hn::And(byte, hn::Set(d, 0x3F))),
                          hn::IfThenElse(begins, lead, unit));
  }
  return hn::Add(before, unit);
}

/// The lanes in which no byte has its top bit set.
HWY_INLINE hn::Mask<Lanes> top_bits_clear(Words bytes) {
  return hn::Eq(hn::And(bytes, hn::Set(Lanes(), 0x80808080)), hn::Zero(Lanes()));
}

/// Sets the top bit of each byte that leads a character of four.
HWY_INLINE Words long_leads(Words bytes) {
  const Words pairs = hn::And(bytes, hn::ShiftLeft<1>(bytes));
  return hn::And(pairs, hn::ShiftLeft<2>(pairs));
}

/// A lane holds one value. What is not inline text takes the plain way.
void mix(const Value* values, uint32_t* hashes, size_t count) {
  const Lanes d;
  size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    Words w[4] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    hn::LoadInterleaved4(d, reinterpret_cast<const uint32_t*>(values + i), w[0], w[1], w[2], w[3]);
    const Words tags = hn::ShiftRight<24>(w[3]);
    w[3] = hn::And(w[3], hn::Set(d, 0x00FFFFFF));
    auto hashed = hn::TestBit(tags, hn::Set(d, Value::kInlineTag));
    const bool ascii =
        hn::AllFalse(d, hn::AndNot(top_bits_clear(hn::Or(hn::Or(w[0], w[1]), hn::Or(w[2], w[3]))), hashed));
    if (!ascii) {
      hashed = hn::And(hashed,
                       top_bits_clear(hn::Or(hn::Or(long_leads(w[0]), long_leads(w[1])), long_leads(w[2]))));
    }
    const Words hash = ascii ? hash_ascii(w, tags) : hash_utf8(w, tags);
    const Words before = hn::LoadU(d, hashes + i);
    hn::StoreU(hn::Add(hn::Sub(hn::ShiftLeft<5>(before), before), hn::IfThenElseZero(hashed, hash)), d,
               hashes + i);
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
