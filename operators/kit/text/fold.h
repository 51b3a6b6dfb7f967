#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace storm {

/// Normalizes in place the characters that begin at `leads` and need no look at their neighbours, which
/// most do. With `blank_others`, those that can be in no word become spaces. The offsets of the rest, such
/// as combining marks, are appended to `hard`.
void fold_characters(char* text, std::span<const uint32_t> leads, bool blank_others,
                     std::vector<uint32_t>& hard);

}  // namespace storm
