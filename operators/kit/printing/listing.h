#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "operators/kit/formats/row_format.h"
#include "operators/kit/formats/table_layout.h"

namespace storm {

/// What the tasks of one printer write to one place, as one text: headers where they belong, tables aligned.
/// Rows with other fields have another layout, and so a header of their own. Any thread may call it.
class Listing {
 public:
  Listing(Sink& sink, Format format) : sink_(sink), format_(format) {
    if (sink.continues()) current_ = 0;
  }

  Coroutine room() { return sink_.room(); }

  /// Takes whole lines of one layout. Those of a table are held back, to be aligned with the next ones,
  /// and it then gives true.
  bool add(size_t layout, const RowFormat& format, std::string lines);
  /// Writes the lines that are held back.
  void flush();
  /// Also writes this header if there was no row.
  void finish(std::string header);

  /// Which header it wrote last, for a run that adds to the same text.
  size_t save();
  void restore(size_t saved);

 private:
  void write_held();

  Sink& sink_;
  Format format_;

  std::mutex mutex_;
  std::optional<size_t> current_;
  std::string held_header_;
  std::string held_lines_;
  TableLayout table_;
};

}  // namespace storm
