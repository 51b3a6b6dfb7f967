#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace storm {

/// Writes to stdout. Throws a RunError if that fails, unless its reader has merely gone; then
/// gives false.
bool print(std::string_view text);

/// Writes to stderr, as it is.
void print_error(std::string_view text);

/// Cells in aligned columns: the first `text_columns` to the left, the others to the right.
std::string format_table(const std::vector<std::vector<std::string>>& rows, size_t text_columns);

}  // namespace storm
