#pragma once

#include <vector>

#include "engine/api/planning.h"
#include "operators/kit/types/conversion.h"

namespace storm {

/// The options that every parser has: `types`, `time-format`, `year` and `zone`.
OptionSpec types_option();
OptionSpec time_format_option();
OptionSpec year_option();
OptionSpec zone_option();

/// The value of `year`.
std::optional<int> given_year(const Options& options);

/// The fields that a parser makes, each with the type asked of it: Any if it is left as it was read.
struct Typing {
  std::vector<Field> fields;
  Notation notation;

  /// For the schema: a field that is left as it was read holds `as_read`.
  std::vector<Field> declared(FieldType as_read) const;
};

/// Applies those options to the fields, reporting their mistakes.
Typing plan_typing(const Planning& planning, std::vector<Field> fields, bool has_times_without_year = false);

/// The option `fields`: names alone, or a map from each name to where it is found. Without it the stream is
/// open, and has the fields that later components name.
struct FieldSources {
  std::vector<Field> fields;
  /// A scalar for each field that is not hidden.
  std::vector<Node> sources;

  /// Whether the last two fields are a record and its header.
  bool has_record() const { return fields.size() > sources.size(); }
};
FieldSources plan_field_sources(const Planning& planning);

}  // namespace storm
