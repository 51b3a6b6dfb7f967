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

}  // namespace
}  // namespace storm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace storm {

HWY_EXPORT(mark);

void mark_bytes(std::string_view text, std::array<char, 4> wanted, uint64_t* bits) {
  HWY_DYNAMIC_DISPATCH(mark)(text, wanted, bits);
}

}  // namespace storm
#endif
