#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/api/context.h"
#include "engine/tuple/schema.h"
#include "engine/tuple/value.h"
#include "operators/kit/types/zone.h"

namespace storm {

struct PrintedField : Field {
  /// Numbers are rounded to this many places.
  std::optional<int> decimals;
  /// That of its `zone`, which RowFormat loads.
  std::optional<Zone> clock;
};

/// An int as a time for people to read: on the clock, with its offset, if there is one.
std::string format_local_time(const Value& time, const std::optional<Zone>& clock);

/// Turns rows into lines of one format. Users' text stays text in each of them.
///
/// The lines of a table are not yet aligned: their cells stand between tabs, each behind `<` or `>` for
/// the side that it keeps to. TableLayout does the rest.
class RowFormat {
 public:
  RowFormat(Format format, std::vector<PrintedField> fields, bool raw);

  std::span<const PrintedField> fields() const { return fields_; }

  /// The line that goes before the rows; empty if the format has none.
  std::string header() const;
  /// Appends one line from the field `first` on, with its line end. There is a column for each field.
  void append(std::string& out, std::span<const Value* const> columns, size_t row, size_t first = 0) const;
  /// The same for the first so many rows, whole.
  void append_all(std::string& out, std::span<const Value* const> columns, size_t rows) const;
  /// Whether a line with no line end in it is what it writes for so many cells of text.
  bool would_write(std::string_view cells, size_t count) const;

 private:
  /// What goes before a field's value. Most values of a `plain` one are for PlainCells.
  struct Lead {
    std::string text;
    bool plain = false;
    std::array<char, 32> padded{};
  };

  void append_rows(std::string& out, std::span<const Value* const> columns, size_t begin, size_t end,
                   size_t first) const;
  void append_cell(std::string& out, const Value& value, const PrintedField& field) const;
  void append_string(std::string& out, std::string_view text) const;

  Format format_;
  std::vector<PrintedField> fields_;
  bool raw_;
  std::vector<Lead> leads_;
};

}  // namespace storm
