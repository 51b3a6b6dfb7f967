#pragma once

#include <string>
#include <string_view>

namespace storm {

/// The lines that differ, `-` before the expected and `+` before the actual ones, with some context.
/// Empty if there are none. A last line counts the same with or without its line end.
std::string diff_lines(std::string_view expected, std::string_view actual, bool ordered);

}  // namespace storm
