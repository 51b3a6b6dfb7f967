// Highway compiles this file once for each instruction set, and picks one when the program runs.
#include "operators/kit/text/find_bytes_simd.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "operators/kit/text/find_bytes_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace storm::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr size_t kBlock = 64;

HWY_INLINE uint64_t mark_block(const char* block, std::array<char, 4> wanted) {
  const hn::CappedTag<uint8_t, kBlock> d;
  uint64_t all = 0;
  for (size_t i = 0; i < kBlock; i += hn::Lanes(d)) {
    const auto bytes = hn::LoadU(d, reinterpret_cast<const uint8_t*>(block + i));
    const auto first = hn::Or(hn::Eq(bytes, hn::Set(d, static_cast<uint8_t>(wanted[0]))),
                              hn::Eq(bytes, hn::Set(d, static_cast<uint8_t>(wanted[1]))));
    const auto second = hn::Or(hn::Eq(bytes, hn::Set(d, static_cast<uint8_t>(wanted[2]))),
                               hn::Eq(bytes, hn::Set(d, static_cast<uint8_t>(wanted[3]))));
    uint64_t some = 0;
    hn::StoreMaskBits(d, hn::Or(first, second), reinterpret_cast<uint8_t*>(&some));
    all |= some << i;
  }
  return all;
}

void mark(std::string_view text, std::array<char, 4> wanted, uint64_t* bits) {
  for (; text.size() >= kBlock; text.remove_prefix(kBlock)) *bits++ = mark_block(&text.front(), wanted);
  if (text.empty()) return;
  std::array<char, kBlock> last{};
  std::memcpy(last.data(), text.data(), text.size());
  *bits = mark_block(last.data(), wanted) & ((uint64_t{1} << text.size()) - 1);
}

/// How many a block has is hard to predict, so a few are written whether or not they are there.
uint32_t* find(std::string_view text, char wanted, uint32_t* positions) {
  constexpr int kFew = 2;
  size_t at = 0;
  for (; at + kBlock <= text.size(); at += kBlock) {
    uint64_t bits = mark_block(&text[at], {wanted, wanted, wanted, wanted});
    uint32_t* const end = positions + hwy::PopCount(bits);
    do {
      for (int i = 0; i < kFew; ++i, bits &= bits - 1)
        *positions++ = static_cast<uint32_t>(at) +
                       static_cast<uint32_t>(hwy::Num0BitsBelowLS1Bit_Nonzero64(bits | uint64_t{1} << 63));
    } while (bits != 0);
    positions = end;
  }
  for (; at < text.size(); ++at) {
    if (text[at] == wanted) *positions++ = static_cast<uint32_t>(at);
  }
  return positions;
}

}  // namespace
}  // namespace storm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace storm {

HWY_EXPORT(mark);
HWY_EXPORT(find);

void mark_bytes(std::string_view text, std::array<char, 4> wanted, uint64_t* bits) {
  HWY_DYNAMIC_DISPATCH(mark)(text, wanted, bits);
}

uint32_t* find_all(std::string_view text, char wanted, uint32_t* positions) {
  return HWY_DYNAMIC_DISPATCH(find)(text, wanted, positions);
}

}  // namespace storm
#endif
