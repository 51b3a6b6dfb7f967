#pragma once

#include <span>
#include <vector>

#include "engine/api/heir.h"
#include "engine/api/rows.h"
#include "operators/kit/sort/padded_bytes.h"

namespace storm {

/// Makes one value of a key of any number of fields, as a KeyTable wants, and takes it apart again.
/// A single field is its own key; others are packed into bytes that pass for text.
class KeyColumns {
 public:
  explicit KeyColumns(std::vector<FieldRef> fields) : fields_(std::move(fields)) {}

  size_t width() const { return fields_.size(); }

  /// The key of each row, valid until the next call.
  std::span<const Value> of(const Rows& rows);
  /// Writes the fields of a key to the start of `row`. Their text may refer to that very key.
  void split(const Value& key, std::span<Value> row) const;
  /// Whether `of` could have given this.
  bool is_key(const Value& key) const;
  /// As KeyedStore::Inherits, for a bolt whose Keying has these fields.
  bool is_inherited(Heir& heir, const Value& key) const;
  /// By the first field, then the second, and so on.
  std::weak_ordering order(const Value& left, const Value& right) const;

 private:
  std::vector<FieldRef> fields_;
  Buffer<Value> keys_;
  PaddedBytes packed_;
  Buffer<size_t> ends_;
};

}  // namespace storm
