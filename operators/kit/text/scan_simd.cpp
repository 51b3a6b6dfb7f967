// Highway compiles this file once for each instruction set, and picks one when the program runs.
#include "operators/kit/text/scan_simd.h"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "operators/kit/text/scan_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace storm::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
/// Signed, so that all that is not ASCII is below 0.
using Bytes = hn::CappedTag<int8_t, kScanBlock>;

HWY_INLINE uint64_t bits_of(hn::Mask<Bytes> mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(Bytes(), mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

HWY_INLINE hn::Mask<Bytes> between(hn::Vec<Bytes> bytes, int first, int last) {
  const Bytes d;
  return hn::And(hn::Gt(bytes, hn::Set(d, static_cast<int8_t>(first - 1))),
                 hn::Lt(bytes, hn::Set(d, static_cast<int8_t>(last + 1))));
}

/// For each byte, the positions of its set bits.
constexpr auto kSetBits = [] {
  std::array<std::array<uint8_t, 8>, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte) {
    for (size_t rest = byte, count = 0; rest != 0; rest &= rest - 1)
      table[byte][count++] = static_cast<uint8_t>(std::countr_zero(rest));
  }
  return table;
}();

/// Appends `base` plus the position of each set bit. It writes past the new end, which it gives.
HWY_INLINE uint32_t* list_bits(uint64_t bits, size_t base, uint32_t* out) {
  // Only AVX-512 compresses a vector faster than a table does.
  constexpr bool kCompresses = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3;
  const hn::CappedTag<uint32_t, kCompresses ? 16 : 8> d;
#pragma GCC unroll 8
  for (size_t i = 0; i < kScanBlock; i += hn::Lanes(d)) {
    const uint64_t some = bits >> i & ((uint64_t{1} << hn::Lanes(d)) - 1);
    const auto first = static_cast<uint32_t>(base + i);
    if constexpr (kCompresses) {
      const auto offsets = hn::Add(hn::Iota(d, 0), hn::Set(d, first));
      hn::StoreU(hn::CompressBits(offsets, reinterpret_cast<const uint8_t*>(&some)), d, out);
    } else {
      const auto places = hn::LoadU(hn::Rebind<uint8_t, decltype(d)>(), kSetBits[some].data());
      hn::StoreU(hn::Add(hn::PromoteTo(d, places), hn::Set(d, first)), d, out);
    }
    out += std::popcount(some);
  }
  return out;
}

size_t lead_bytes(const char* text, size_t size, uint32_t* offsets) {
  const Bytes d;
  uint32_t* out = offsets;
  for (size_t block = 0; block < size; block += kScanBlock) {
    uint64_t leads = 0;
    for (size_t i = 0; i < kScanBlock; i += hn::Lanes(d)) {
      leads |= bits_of(between(hn::LoadU(d, reinterpret_cast<const int8_t*>(text + block + i)), -64, -1))
               << i;
    }
    if (leads != 0) out = list_bits(leads, block, out);
  }
  return static_cast<size_t>(out - offsets);
}

template <bool kWordsOnly>
HWY_INLINE size_t bounds_of(char* text, size_t size, uint32_t* offsets) {
  const Bytes d;
  uint32_t* out = offsets;
  uint64_t word_before = 0;
  uint64_t token_before = 0;
  for (size_t block = 0; block < size; block += kScanBlock) {
    uint64_t token = 0;
    uint64_t apostrophes = 0;
    for (size_t i = 0; i < kScanBlock; i += hn::Lanes(d)) {
      auto* at = reinterpret_cast<int8_t*>(text + block + i);
      auto bytes = hn::LoadU(d, at);
      bytes = hn::IfThenElse(between(bytes, 'A', 'Z'), hn::Or(bytes, hn::Set(d, 'a' - 'A')), bytes);
      hn::StoreU(bytes, d, at);
      if constexpr (kWordsOnly) {
        const auto ascii = hn::Or(between(bytes, 'a', 'z'), between(bytes, '0', '9'));
        token |= bits_of(hn::Or(ascii, hn::Lt(bytes, hn::Zero(d)))) << i;
        apostrophes |= bits_of(hn::Eq(bytes, hn::Set(d, '\''))) << i;
      } else {
        token |= bits_of(hn::Not(hn::Or(hn::Eq(bytes, hn::Set(d, ' ')), between(bytes, '\t', '\r')))) << i;
      }
    }
    if constexpr (kWordsOnly) {
      const uint64_t word = token;
      uint64_t word_behind = word >> 1;
      if (apostrophes >> 63 != 0 && may_be_in_word(text[block + kScanBlock]))
        word_behind |= uint64_t{1} << 63;
      token |= apostrophes & (word << 1 | word_before) & word_behind;
      word_before = word >> 63;
    }
    out = list_bits(token ^ (token << 1 | token_before), block, out);
    token_before = token >> 63;
  }
  return static_cast<size_t>(out - offsets);
}

size_t token_bounds(char* text, size_t size, bool words_only, uint32_t* offsets) {
  return words_only ? bounds_of<true>(text, size, offsets) : bounds_of<false>(text, size, offsets);
}

}  // namespace
}  // namespace storm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace storm {

HWY_EXPORT(lead_bytes);
HWY_EXPORT(token_bounds);

size_t find_lead_bytes(const char* text, size_t size, uint32_t* offsets) {
  return HWY_DYNAMIC_DISPATCH(lead_bytes)(text, size, offsets);
}

size_t find_token_bounds(char* text, size_t size, bool words_only, uint32_t* offsets) {
  return HWY_DYNAMIC_DISPATCH(token_bounds)(text, size, words_only, offsets);
}

}  // namespace storm
#endif
