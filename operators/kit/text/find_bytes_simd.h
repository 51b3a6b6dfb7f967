#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace storm {

/// Sets bit i % 64 of `bits[i / 64]` to whether byte i of the text is one of those wanted. The bits
/// behind the text in the last word are 0.
void mark_bytes(std::string_view text, std::array<char, 4> wanted, uint64_t* bits);

/// Writes the position of each such byte, and gives the end of those. There must be room for 64 more than the
/// text has bytes.
uint32_t* find_all(std::string_view text, char wanted, uint32_t* positions);

}  // namespace storm
