#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "engine/tuple/encoding.h"
#include "engine/tuple/value.h"

// The one rule for numbers in text that has no type, which every operator follows.

namespace storm {

/// Without white space at either end, counting the no-break spaces that spreadsheets pad with.
std::string_view unpadded(std::string_view text);

/// Whether the text is blank or a word such as `NULL` or `n/a`, which is null where a number, a bool or a
/// time is wanted.
bool spells_null(std::string_view text);

/// The value where a number is wanted: a number, null, or nothing if it is neither.
///
/// A whole number of more than 64 bits stays text, so that none of its digits is lost.
std::optional<Value> as_number(const Value& value);

/// Whether as_number gives a number for it.
bool spells_number(const Value& value);

/// The bool that the text spells, as `true`, `Y` or `0` do.
std::optional<Value> as_bool(std::string_view text);

/// The exact order of two values that as_number gave.
std::weak_ordering compare_numbers(const Value& left, const Value& right);

/// As append_sort_key, for a value that as_number gave.
void append_number_sort_key(std::string& out, const Value& number, Direction direction);

}  // namespace storm
