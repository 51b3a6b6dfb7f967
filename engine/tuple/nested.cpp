#include "engine/tuple/nested.h"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <unordered_map>

namespace storm {
namespace {

/// The kind, and the first byte of the length.
constexpr size_t kOpeningBytes = 2;

std::vector<std::pair<Value, Value>> entries_in(std::string_view bytes) {
  std::vector<std::pair<Value, Value>> entries;
  while (!bytes.empty()) {
    const Value key = unpack(bytes);
    entries.emplace_back(key, unpack(bytes));
  }
  return entries;
}

void skip_packed(std::string_view& bytes) {
  const bool is_short_text = static_cast<Kind>(bytes[0]) == Kind::Text && static_cast<int8_t>(bytes[1]) >= 0;
  if (is_short_text) return bytes.remove_prefix(kOpeningBytes + static_cast<size_t>(bytes[1]));
  unpack(bytes);
}

bool may_repeat_a_key(std::string_view bytes) {
  std::bitset<4096> seen;
  while (!bytes.empty()) {
    const Value key = unpack(bytes);
    const size_t bit = std::hash<std::string_view>()(key.as_text()) % seen.size();
    if (seen[bit]) return true;
    seen.set(bit);
    unpack(bytes);
  }
  return false;
}

}  // namespace

std::vector<Value> items_in_order(const Value& nested) {
  std::vector<Value> all;
  if (nested.kind() == Kind::List) {
    for (Items items(nested); !items.empty();) all.push_back(items.next());
    return all;
  }
  std::vector<std::pair<Value, Value>> entries = entries_in(nested.bytes());
  std::ranges::sort(entries, {}, [](const auto& entry) { return entry.first.as_text(); });
  for (const auto& [key, value] : entries) all.insert(all.end(), {key, value});
  return all;
}

std::optional<int64_t> hash_of_java_object(const Value& value) {
  if (!value.is_nested() || value.kind() != Kind::Map || value.bytes().empty()) return std::nullopt;
  Items items(value);
  if (const Value key = items.next(); key.as_text() != "@hash") return std::nullopt;
  const Value hash = items.next();
  return hash.is_int() ? std::optional(hash.as_int()) : std::nullopt;
}

std::optional<Value> find_entry(const Value& map, std::string_view key) {
  for (std::string_view rest = map.bytes(); !rest.empty(); skip_packed(rest)) {
    const Value name = unpack(rest);
    if (name.as_text() == key) return unpack(rest);
  }
  return std::nullopt;
}

std::optional<Value> find_item(const Value& list, size_t position) {
  std::string_view rest = list.bytes();
  for (; position > 0 && !rest.empty(); --position) skip_packed(rest);
  return rest.empty() ? std::nullopt : std::optional(unpack(rest));
}

size_t NestedWriter::open(Kind kind) {
  room_ += static_cast<char>(kind);
  room_ += '\0';
  return room_.size() - kOpeningBytes;
}

void NestedWriter::close(size_t opened) {
  const size_t size = room_.size() - opened - kOpeningBytes;
  if (size < 0x80) {
    room_[opened + 1] = static_cast<char>(size);
    return;
  }
  std::string length;
  pack_unsigned(length, size);
  room_.replace(opened + 1, 1, length);
}

void NestedWriter::close_merging(size_t opened) {
  const size_t start = opened + kOpeningBytes;
  if (may_repeat_a_key(std::string_view(room_).substr(start))) {
    const std::string written = room_.substr(start);
    const std::vector<std::pair<Value, Value>> entries = entries_in(written);
    std::unordered_map<std::string_view, Value> last;
    for (const auto& [key, value] : entries) last[key.as_text()] = value;
    room_.resize(start);
    for (const auto& entry : entries) {
      const auto first = last.extract(entry.first.as_text());
      if (first.empty()) continue;
      add(entry.first);
      add(first.mapped());
    }
  }
  close(opened);
}

std::string past_nested_size() {
  return fmt::format("larger than the limit of {} for a list or a map", format_size(kMostNestedBytes));
}

}  // namespace storm
