#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/base/errors.h"
#include "engine/tuple/value.h"

namespace storm {

/// Bytes that no ByteWriter gave, or that say something impossible.
struct DamagedBytes : RunError {
  DamagedBytes() : RunError("the saved data is damaged") {}
};

/// Whether a field can hold it, which it cannot if it is text but not UTF-8.
bool fits_field(const Value& value);

/// Writes what leaves the process and comes back: numbers as LEB128, and values as `pack` has them.
class ByteWriter {
 public:
  void put_count(uint64_t number);
  void put_int(int64_t number);
  void put_flag(bool flag) { put_count(flag ? 1 : 0); }
  /// With their length.
  void put_bytes(std::string_view bytes);
  void put_value(const Value& value);
  /// All that is put between these two is read as one `bytes`. The second takes what the first gave.
  size_t begin_bytes();
  void end_bytes(size_t begin);

  const std::string& bytes() const { return bytes_; }
  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

/// Reads it back, in the same order. It trusts nothing, and throws DamagedBytes.
class ByteReader {
 public:
  /// What it gives may refer to the bytes.
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  uint64_t count();
  /// A count that is less than `limit`.
  size_t index(size_t limit);
  /// The count of items that follow, each of a byte or more, so it is safe to reserve room for them.
  size_t length() { return index(rest_.size()); }
  int64_t integer();
  bool flag() { return index(2) == 1; }
  std::string_view bytes();
  /// Its text is not checked to be UTF-8, since an aggregator's saved state is none.
  Value value();
  /// A value that a field can hold.
  Value field();

  bool empty() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }
  static void require(bool condition) {
    if (!condition) throw DamagedBytes();
  }

 private:
  /// Of nesting. An aggregator may wrap the deepest value that a field can hold.
  Value value_within(size_t levels);

  std::string_view rest_;
};

}  // namespace storm
