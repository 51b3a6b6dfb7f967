#pragma once

#include <string>

#include "engine/api/window.h"
#include "engine/tuple/bytes.h"
#include "operators/kit/sort/record.h"
#include "operators/kit/state/key_bytes.h"

namespace storm {

/// Puts the end of a window in front of keys, as their prefix. So one sort serves all windows: they come out
/// in the order in which they close, each in key order.
class WindowKeys {
 public:
  /// The end in front of a restored key. Throws DamagedBytes.
  static int64_t checked_end(const Record& record) {
    const int64_t end = time_of_prefix(record.prefix());
    ByteReader::require(record.key().size() >= Record::kPrefixBytes && end != kAfterAllTime &&
                        (end > 0 || is_time(Value::of_int(end))));
    return end;
  }

  /// Valid until the next call.
  Value of(int64_t end, const Value& key) {
    bytes_.clear();
    append_big_endian(bytes_, prefix_of_time(end));
    bytes_ += key.as_text();
    return Value::of_text(bytes_);
  }

 private:
  std::string bytes_;
};

}  // namespace storm
