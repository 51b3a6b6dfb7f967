// Highway compiles this file once for each instruction set, and picks one when the program runs.
#include "operators/kit/formats/json_shapes_simd.h"

#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "operators/kit/formats/json_shapes_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace storm::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Form = JsonScalar::Form;

constexpr size_t kBlock = ShapeStep::kMostBytes;
/// So many always fit an int.
constexpr size_t kMostDigits = 18;
constexpr hn::CappedTag<uint8_t, kBlock> kBytes;

HWY_INLINE auto load(const char* at) {
  return hn::LoadU(kBytes, reinterpret_cast<const uint8_t*>(at));
}

template <typename Mask>
HWY_INLINE uint32_t bits_of(Mask mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(kBytes, mask, reinterpret_cast<uint8_t*>(&bits));
  return static_cast<uint32_t>(bits);
}

HWY_INLINE bool fits(const ShapeStep& step, const char* at) {
  uint32_t same = 0;
  for (size_t i = 0; i < kBlock; i += hn::Lanes(kBytes))
    same |= bits_of(hn::Eq(load(at + i), load(step.bytes.data() + i))) << i;
  return (~same & step.mask) == 0;
}

/// Up to a block of them.
HWY_INLINE size_t count_digits(const char* at) {
  uint32_t digits = 0;
  for (size_t i = 0; i < kBlock; i += hn::Lanes(kBytes))
    digits |= bits_of(hn::Lt(hn::Sub(load(at + i), hn::Set(kBytes, '0')), hn::Set(kBytes, 10))) << i;
  return static_cast<size_t>(std::countr_one(digits));
}

/// The next quote, backslash or control character.
HWY_INLINE const char* skip_plain_text(const char* at) {
  const hn::CappedTag<uint8_t, 2 * kBlock> wide;
  for (;; at += hn::Lanes(wide)) {
    const auto bytes = hn::LoadU(wide, reinterpret_cast<const uint8_t*>(at));
    const auto marks = hn::Or(hn::Eq(bytes, hn::Set(wide, '"')), hn::Eq(bytes, hn::Set(wide, '\\')));
    uint64_t found = 0;
    hn::StoreMaskBits(wide, hn::Or(marks, hn::Lt(bytes, hn::Set(wide, ' '))),
                      reinterpret_cast<uint8_t*>(&found));
    if (found != 0) return at + std::countr_zero(found);
  }
}

// These give the end of a scalar, or null if there is none.

HWY_INLINE const char* skip_text(const char* at, Form& form) {
  form = Form::Text;
  for (at = skip_plain_text(at + 1); *at == '\\' && at[1] != '\n'; at = skip_plain_text(at + 2))
    form = Form::Unchecked;
  return *at == '"' ? at + 1 : nullptr;
}

HWY_INLINE const char* skip_number(const char* at, Form& form) {
  const size_t digits = count_digits(at);
  if (digits == 0 || (digits > 1 && *at == '0')) return nullptr;
  form = Form::Whole;
  at += digits;
  if (*at == '.') {
    const size_t places = count_digits(++at);
    if (places == 0) return nullptr;
    form = Form::Fraction;
    at += places;
  }
  if ((*at | ' ') == 'e') {
    at += at[1] == '+' || at[1] == '-' ? 2 : 1;
    at += count_digits(at);
    form = Form::Unchecked;
  }
  if (digits > kMostDigits) form = Form::Unchecked;
  return at;
}

HWY_INLINE const char* skip_scalar(const char* at, Form& form) {
  if (*at == '"') return skip_text(at, form);
  // A branch for the sign lets the digits be loaded before it is known.
  if (*at == '-') [[unlikely]]
    return skip_number(at + 1, form);
  if (*at < 'a') return skip_number(at, form);
  form = *at == 'n' ? Form::Null : *at == 't' ? Form::True : Form::False;
  const std::string_view word = form == Form::Null ? "null" : form == Form::True ? "true" : "false";
  return std::string_view(at, word.size()) == word ? at + word.size() : nullptr;
}

ShapeMatch match(const ShapeStep* steps, std::string_view line, JsonScalar* scalars) {
  const char* at = line.begin();
  size_t unchecked = 0;
  for (const ShapeStep* step = steps;;) {
    const char* end = nullptr;
    if (fits(*step, at)) {
      const char* behind = at + step->size;
      if (step->then == ShapeStep::Then::Scalar) {
        Form form{};
        end = skip_scalar(behind, form);
        if (end != nullptr) {
          *scalars++ = {behind, static_cast<uint32_t>(end - behind), form};
          unchecked += form == Form::Unchecked ? 1 : 0;
        }
      } else if (step->then == ShapeStep::Then::MoreBytes) {
        end = behind;
      } else if (behind == line.end()) {
        return {step, unchecked};
      }
    }
    if (end != nullptr) {
      at = end;
      step = steps + step->next;
    } else if (step->other != 0) {
      step = steps + step->other;
    } else {
      return {};
    }
  }
}

}  // namespace
}  // namespace storm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace storm {

HWY_EXPORT(match);

ShapeMatch match_shape(const ShapeStep* steps, std::string_view line, JsonScalar* scalars) {
  return HWY_DYNAMIC_DISPATCH(match)(steps, line, scalars);
}

}  // namespace storm
#endif
