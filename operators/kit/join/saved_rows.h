#pragma once

#include <vector>

#include "engine/api/state.h"

namespace storm {

/// Reads the rows in a join's saved records. They are packed if a mark comes before the records. Without it
/// they are *tagged*, as release 0.1.0 saved them.
class SavedRows {
 public:
  static void put_mark(StateWriter& state) { state.put_count(kMark); }

  /// Takes the mark, if it comes next.
  explicit SavedRows(StateReader& state);

  /// Valid until the next call, and as long as the bytes are. Throws DamagedBytes.
  std::span<Value> read(std::string_view row, size_t width);

 private:
  /// No piece of saved_records begins so.
  static constexpr uint64_t kMark = 3;

  bool packed_;
  std::vector<Value> values_;
};

}  // namespace storm
