#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/collect.h"
#include "engine/tuple/demand.h"

namespace storm {

/// What a field is known to hold besides null.
enum class FieldType : uint8_t {
  /// Text among its values is untyped.
  Any,
  Bool,
  Int,
  Float,
  /// An int: milliseconds since 1970.
  Time,
  /// Text as it was read, which stands for the number that it spells wherever one is wanted.
  Untyped,
  /// Text and nothing else.
  Text,
  /// Such text in the form that a normalizer gives it.
  Token,
  Hashtag,
};

constexpr bool holds_numbers(FieldType type) {
  return type == FieldType::Int || type == FieldType::Float || type == FieldType::Time;
}

constexpr bool holds_text(FieldType type) {
  return type >= FieldType::Untyped;
}

constexpr bool holds_typed_text(FieldType type) {
  return type >= FieldType::Text;
}

constexpr bool may_hold_untyped_text(FieldType type) {
  return type == FieldType::Any || type == FieldType::Untyped;
}

/// Of a field that gets the values of two.
constexpr FieldType common_type(FieldType one, FieldType other) {
  if (one == other) return one;
  if (holds_typed_text(one) && holds_typed_text(other)) return FieldType::Text;
  return holds_text(one) && holds_text(other) ? FieldType::Untyped : FieldType::Any;
}

/// How a field of an open stream stands to the record that was read.
enum class FieldRole : uint8_t {
  /// Beside it.
  Own,
  /// A copy of what the record has under this name.
  Decoded,
  /// In place of that, or else behind the rest.
  Set,
  // The others are hidden.
  /// Stands for a field that has been taken out of the record, and holds null.
  Removed,
  /// The record as it was read: JSON text, a map, or a row of CSV. A join's prefix goes before its names.
  Record,
  /// Follows that, with what it takes to split a row of CSV, and else null.
  Header,
};

// How the names of hidden fields end, with a character that no name of a user's has.
constexpr std::string_view kRemovedSuffix = "\x1F(removed)";
constexpr std::string_view kRecordSuffix = "\x1F(record)";
constexpr std::string_view kHeaderSuffix = "\x1F(header)";

struct Field {
  std::string name;
  FieldType type = FieldType::Any;
  /// Of a time that people are shown on the clock of a zone: its name.
  std::string zone;
  FieldRole role = FieldRole::Own;
  /// Of a record, or what was decoded from one: one for each component that may have read it.
  std::vector<std::shared_ptr<Demand>> demands;

  bool is_hidden() const { return role >= FieldRole::Removed; }
  bool is_from(Demand::Records records) const;
  /// Whether it was decoded from what its record has under that name: a part of that, or the same in another
  /// case.
  bool is_decoded_from(std::string_view key) const;
  /// Makes it fit for the values of another too.
  void widen(const Field& other);
};

/// `window_start` and `window_end`.
constexpr size_t kWindowFields = 2;

/// The fields of a stream, which are known before the run. An *open* one also carries records, and gets a
/// field for each name that a later component asks for.
struct Schema {
  std::vector<Field> fields;
  /// Its rows are ever newer totals of the same keys, each replacing the last.
  bool running = false;
  /// Each row belongs to a window, whose bounds are its first two fields.
  bool windowed = false;

  size_t size() const { return fields.size(); }
  /// The position of the first field that is no window bound.
  size_t first() const { return windowed ? kWindowFields : 0; }
  /// The field that is meant where none is named: that one, or the last if there are only bounds.
  size_t default_field() const { return std::min(first(), size() - 1); }
  std::optional<size_t> find(std::string_view name) const;
  std::vector<std::string> names() const { return collect(fields, &Field::name); }
  /// For people.
  std::vector<std::string> shown_names() const;
  std::vector<std::string> names_at(const std::vector<size_t>& positions) const {
    return collect(positions, [&](size_t position) { return fields[position].name; });
  }
  /// A name that two fields have, if there is one.
  std::optional<std::string> repeated_name() const;

  /// The position of its first record, if it is open.
  std::optional<size_t> record() const;
  bool is_open() const { return record().has_value(); }
  /// The name of a field that has taken the place of what a record has under this name, or of a whole that it
  /// is part of.
  std::optional<std::string> successor_of(std::string_view name) const;
  /// If it is open and the name has no successor, the next pass of planning finds this field in it.
  void demand(std::string_view name) const;
  void demand_whole() const;
};

}  // namespace storm
