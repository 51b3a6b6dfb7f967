#include "operators/kit/text/fold.h"

#include <array>
#include <atomic>
#include <cstring>

#include "engine/base/text.h"
#include "operators/kit/text/words.h"

namespace storm {
namespace {

/// What becomes of a character: one of these, or else its normalized form, which is as long in UTF-8.
constexpr uint16_t kNotYetKnown = 0;
constexpr uint16_t kInNoWord = 1;
constexpr uint16_t kHard = 2;
constexpr uint16_t kFirstCharacter = 3;

/// For the Basic Multilingual Plane, filled in as characters are met. Every thread would store the same.
std::array<std::atomic<uint16_t>, 0x10000> fates;

uint16_t work_out_fate(char32_t c) {
  const bool is_hangul_jamo = c >= 0x1100 && c <= 0x11FF;
  if (is_mark(c) || is_hangul_jamo || c == kCapitalSigma || c == kCurlyApostrophe) return kHard;
  std::string written;
  append_code_point(written, c);
  const std::string normalized = normalize(written);
  if (!is_word_character(c)) return normalized == written ? kInNoWord : kHard;
  std::string_view rest = normalized;
  const char32_t first = take_code_point(rest);
  return rest.empty() && normalized.size() == written.size() ? static_cast<uint16_t>(first) : kHard;
}

uint16_t fate_of(uint32_t c) {
  uint16_t fate = fates[c].load(std::memory_order_relaxed);
  if (fate == kNotYetKnown) [[unlikely]] {
    fate = work_out_fate(c);
    fates[c].store(fate, std::memory_order_relaxed);
  }
  return fate;
}

}  // namespace

void fold_characters(char* text, std::span<const uint32_t> leads, bool blank_others,
                     std::vector<uint32_t>& hard) {
  for (const uint32_t offset : leads) {
    auto* bytes = reinterpret_cast<uint8_t*>(text + offset);
    uint16_t fate = kHard;
    size_t size = 2;
    if (bytes[0] < 0xE0) [[likely]] {
      fate = fate_of((bytes[0] & 0x1FU) << 6 | (bytes[1] & 0x3FU));
      if (fate >= kFirstCharacter) [[likely]] {
        bytes[0] = static_cast<uint8_t>(0xC0 | fate >> 6);
        bytes[1] = static_cast<uint8_t>(0x80 | (fate & 0x3F));
        continue;
      }
    } else if (bytes[0] < 0xF0) {
      size = 3;
      fate = fate_of((bytes[0] & 0x0FU) << 12 | (bytes[1] & 0x3FU) << 6 | (bytes[2] & 0x3FU));
      if (fate >= kFirstCharacter) {
        bytes[0] = static_cast<uint8_t>(0xE0 | fate >> 12);
        bytes[1] = static_cast<uint8_t>(0x80 | (fate >> 6 & 0x3F));
        bytes[2] = static_cast<uint8_t>(0x80 | (fate & 0x3F));
        continue;
      }
    }
    if (fate == kHard) {
      hard.push_back(offset);
    } else if (blank_others) {
      std::memset(bytes, ' ', size);
    }
  }
}

}  // namespace storm
