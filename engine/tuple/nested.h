#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/base/units.h"
#include "engine/tuple/encoding.h"

namespace storm {

// The bytes of a list are its items, each as `pack` has it. Those of a map are each key, which is text, and
// its value, in the order in which they were written and with no key twice.

constexpr size_t kMostNesting = 1000;
constexpr size_t kMostNestedBytes = 64 * kMiB;

/// Gives the items of a list, or the keys and values of a map in turn.
class Items {
 public:
  /// That very value must outlive this.
  explicit Items(const Value& nested) : rest_(nested.bytes()) {}
  explicit Items(Value&&) = delete;

  bool empty() const { return rest_.empty(); }
  /// A long one refers to the bytes that the list or the map refers to.
  Value next() { return unpack(rest_); }

 private:
  std::string_view rest_;
};

/// As Items gives them, but a map's in order of key.
std::vector<Value> items_in_order(const Value& nested);
/// Nothing if the map has no such key, or the list no such position from 0.
std::optional<Value> find_entry(const Value& map, std::string_view key);
std::optional<Value> find_item(const Value& list, size_t position);

/// A Java object that is no value of ours is a map whose first key is `@hash`: see Values.java. This gives
/// its hash code, or nothing for any other value.
std::optional<int64_t> hash_of_java_object(const Value& value);

/// Makes one list or map, from the outside in.
class NestedWriter {
 public:
  /// It empties the room, and writes there.
  explicit NestedWriter(std::string& room) : room_(room) { room.clear(); }

  /// Begins a list or a map. The result is for `close`.
  size_t open(Kind kind);
  void add(const Value& item) { pack(room_, item); }
  void close(size_t opened);
  /// The same for a map that may have been given a key twice. The last value counts, in the first place.
  void close_merging(size_t opened);

  bool is_too_large() const { return room_.size() > kMostNestedBytes; }
  /// Once all is closed. It may refer to the room.
  Value value() const {
    std::string_view bytes = room_;
    return unpack(bytes);
  }

 private:
  std::string& room_;
};

/// "larger than the limit of 64MiB for a list or a map".
std::string past_nested_size();

}  // namespace storm
