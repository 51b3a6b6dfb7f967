#pragma once

#include <string>

#include "engine/api/window.h"
#include "engine/tuple/bytes.h"
#include "operators/kit/sort/record.h"

namespace storm {

/// Puts the end of a window in front of keys, as their prefix. So one sort serves all windows: they come out
/// in the order in which they close, each in key order.
class WindowKeys {
 public:
  static uint64_t prefix_of(int64_t end) { return static_cast<uint64_t>(end) ^ kSign; }
  static int64_t end_of(uint64_t prefix) { return static_cast<int64_t>(prefix ^ kSign); }

  /// The end in front of a restored key. Throws DamagedBytes.
  static int64_t checked_end(const Record& record) {
    const int64_t end = end_of(record.prefix());
    ByteReader::require(record.key().size() >= Record::kPrefixBytes && end != kAfterAllTime &&
                        (end > 0 || is_time(Value::of_int(end))));
    return end;
  }

  /// Valid until the next call.
  Value of(int64_t end, const Value& key) {
    const auto prefix =
        std::bit_cast<std::array<char, Record::kPrefixBytes>>(__builtin_bswap64(prefix_of(end)));
    bytes_.assign(prefix.data(), prefix.size());
    bytes_ += key.as_text();
    return Value::of_text(bytes_);
  }

 private:
  static constexpr uint64_t kSign = uint64_t{1} << 63;

  std::string bytes_;
};

}  // namespace storm
