#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/tuple/bytes.h"
#include "operators/kit/printing/printer_config.h"

namespace storm {

/// The order of a printer's `sort`. A field's untyped text goes by value for as long as all of it has spelled
/// numbers or null, so a later row may change the order of the earlier ones.
///
/// Rows that tie go by all their fields, so the order of arrival plays no part.
class RowOrder {
 public:
  /// One for each field of a layout.
  using Columns = std::span<const Value* const>;

  explicit RowOrder(std::span<const PrinterConfig::SortField> fields)
      : fields_(fields), texts_(fields.size()) {}

  /// Looks at rows before their keys are made. True if that makes the keys of earlier rows stale.
  bool survey(size_t layout, Columns columns, size_t rows);
  /// Whether keys that are made now may go stale.
  bool is_provisional() const;

  /// Bytes that sort as the rows do.
  void append_key(std::string& key, size_t layout, Columns columns, size_t row) const;

  void save(ByteWriter& state) const;
  void restore(ByteReader& state);

 private:
  /// What the untyped text in a field has been so far.
  enum class Texts : uint8_t { None, AllNumeric, Words };

  std::span<const PrinterConfig::SortField> fields_;
  std::vector<Texts> texts_;
};

/// The keys of some rows.
class RowKeys {
 public:
  void make(const RowOrder& order, size_t layout, RowOrder::Columns columns, size_t rows);
  size_t size() const { return ends_.size() - 1; }
  std::string_view operator[](size_t row) const {
    return std::string_view(bytes_).substr(ends_[row], ends_[row + 1] - ends_[row]);
  }

 private:
  std::string bytes_;
  std::vector<size_t> ends_{0};
};

}  // namespace storm
