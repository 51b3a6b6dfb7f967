#include "operators/kit/aggregation/distinct_values.h"

#include <algorithm>
#include <unordered_set>

#include "engine/tuple/bytes.h"
#include "engine/tuple/encoding.h"

namespace storm {
namespace {

std::string packed_key(const Value& value) {
  std::string packed;
  std::string room;
  pack(packed, as_key(value, room));
  return packed;
}

/// How many of the numbers are spelt by none of the values that `for_each` shows.
template <typename ForEach>
size_t count_unspelt(std::span<const Value> numbers, ForEach for_each) {
  if (numbers.empty()) return 0;
  std::unordered_set<std::string> left;
  for (const Value& number : numbers) left.insert(packed_key(number));
  for_each([&](const Value& value) {
    if (const std::optional<Value> number = number_in(value)) left.erase(packed_key(*number));
  });
  return left.size();
}

}  // namespace

void DistinctValues::Others::add(const Value& value) {
  constexpr size_t kMostFew = 8;
  /// About what the heap takes for itself, and for a table what that has in reserve.
  constexpr size_t kSlackBytes = 32;
  constexpr size_t kTableSlackBytes = 512;
  if (!many) {
    const std::string key = packed_key(value);
    for (std::string_view rest = few; !rest.empty(); unpack(rest)) {
      if (rest.starts_with(key)) return;
    }
    if (count < kMostFew) {
      few += key;
      ++count;
      bytes = sizeof(Others) + few.capacity() + kSlackBytes;
      return;
    }
    auto table = std::make_unique<KeyTable>();
    for_each([&](const Value& known) { table->intern(known); });
    many = std::move(table);
    std::string().swap(few);
  }
  many->intern(value);
  count = many->size();
  bytes = sizeof(Others) + sizeof(KeyTable) + many->bytes() + kTableSlackBytes;
}

void DistinctValues::Others::for_each(const std::function<void(const Value&)>& visit) const {
  if (many) std::ranges::for_each(many->keys(), visit);
  for (std::string_view rest = few; !rest.empty();) visit(unpack(rest));
}

DistinctValues::Others& DistinctValues::others() {
  if (!others_) others_ = std::make_unique<Others>();
  return *others_;
}

void DistinctValues::add_other(const Value& value) {
  // A whole float is the int that it equals.
  if (const uint64_t word = word_of(as_key(value))) return words_.insert(word);
  others().add(value);
}

void DistinctValues::for_each(const std::function<void(const Value&)>& visit) const {
  for (const uint64_t word : words_.slots()) {
    if (word == 0) continue;
    const auto bytes = std::bit_cast<std::array<char, sizeof(Value)>>(std::array<uint64_t, 2>{word >> 8});
    visit(word % 2 == 1 ? Value::of_int(static_cast<int64_t>(word) >> 1)
                        : Value::of_padded_text(bytes.data(), (word & 0xFF) / 2 - 1));
  }
  if (others_) others_->for_each(visit);
}

void DistinctValues::merge(const DistinctValues& other) {
  for (const uint64_t word : other.words_.slots()) {
    if (word != 0) words_.insert(word);
  }
  if (!other.others_) return;
  other.others_->for_each([&](const Value& key) { add_other(key); });
  std::ranges::copy(other.unspelt(), std::back_inserter(others().unspelt));
}

size_t DistinctValues::count() const {
  return words_.size() + (others_ ? others_->count : 0) +
         count_unspelt(unspelt(), [&](auto visit) { for_each(visit); });
}

// The unspelt numbers, a null, and then the values.
void DistinctValues::save(std::string& out) const {
  for (const Value& number : unspelt()) pack(out, number);
  pack(out, Value());
  for_each([&](const Value& key) { pack(out, key); });
}

DistinctValues DistinctValues::restore(std::string_view bytes) {
  DistinctValues restored;
  bool spelt = false;
  for (ByteReader in(bytes); !in.empty();) {
    const Value value = in.value();
    if (value.is_null()) {
      spelt = true;
    } else if (value.is_number() && !spelt) {
      restored.others().unspelt.push_back(value);
    } else {
      restored.add(value);
    }
  }
  return restored;
}

void SlidingDistinctValues::merge(const DistinctValues& pane) {
  pane.for_each([&](const Value& key) {
    const auto [entry, is_new] = seen_.try_emplace(packed_key(key), 0);
    ++entry->second;
    if (is_new) bytes_ += kNodeBytes + entry->first.size();
  });
  std::ranges::copy(pane.unspelt(), std::back_inserter(unspelt_));
}

void SlidingDistinctValues::retract(const DistinctValues& pane) {
  pane.for_each([&](const Value& key) {
    const auto entry = seen_.find(packed_key(key));
    if (--entry->second > 0) return;
    bytes_ -= kNodeBytes + entry->first.size();
    seen_.erase(entry);
  });
  unspelt_.erase(unspelt_.begin(), unspelt_.begin() + std::ssize(pane.unspelt()));
}

size_t SlidingDistinctValues::count() const {
  return seen_.size() + count_unspelt(unspelt_, [&](auto visit) {
           for (const auto& [seen, panes] : seen_) {
             std::string_view packed = seen;
             visit(unpack(packed));
           }
         });
}

}  // namespace storm
