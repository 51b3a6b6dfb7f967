#pragma once

#include <string>
#include <string_view>

namespace storm {

/// Appends a number, written as parse_number takes it, with exactly so many decimals. It rounds the digits
/// as they stand, halves away from zero, so 1.005 gives 1.01 although its float is a little less.
void append_with_decimals(std::string& out, std::string_view number, int decimals);

}  // namespace storm
