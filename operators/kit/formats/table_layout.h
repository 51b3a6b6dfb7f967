#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace storm {

/// Aligns the table lines of a RowFormat. Rows come bit by bit, so columns widen but never narrow.
class TableLayout {
 public:
  /// The lines aligned, under the header if one is given. Each title keeps to the side that its column does.
  std::string align(std::string_view header, std::string_view lines);

 private:
  struct Column {
    size_t width = 0;
    bool has_numbers = false;
  };

  void measure(std::string_view lines);
  void append_aligned(std::string& out, std::string_view lines, bool is_header) const;

  std::vector<Column> columns_;
};

}  // namespace storm
