#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "engine/base/units.h"
#include "engine/config/node.h"

namespace storm {

enum class OptionType : uint8_t {
  Text,
  /// A list of text, or one alone.
  Texts,
  Flag,
  /// A whole number from `least` to `most`.
  Integer,
  /// Finite and not negative.
  Number,
  /// A duration.
  Period,
  Size,
  /// One of `choices`.
  Choice,
  /// The name of a field.
  Field,
  /// A list of names, or one alone.
  Fields,
  /// The operator reads the items, or the entries, itself.
  List,
  Map,
  /// A list, one name alone or a map, which the operator reads itself.
  FieldsOrMap,
  /// A map, or the word `none`.
  MapOrNone,
  /// Like Texts, or a map that the operator reads itself.
  TextsOrMap,
};

/// A key of an option's map, or of each map in its list.
struct EntrySpec {
  std::string name;
  /// Absent if no one type says what it takes.
  std::optional<OptionType> type;
};

std::vector<std::string> entry_names(std::span<const EntrySpec> entries);

struct OptionSpec {
  std::string name;
  OptionType type = OptionType::Text;
  std::string help;
  /// The value when the option is left out, as it would be written.
  std::optional<std::string> fallback;
  bool required = false;
  std::vector<std::string> choices;
  int64_t least = 0;
  int64_t most = INT64_MAX;
  /// Saved state does not depend on it, so it may differ from one run to the next and no checkpoint holds it.
  bool may_change = false;
  /// Where its keys are fixed. The operator still reads them itself.
  std::vector<EntrySpec> entries;
};

/// What to write for an option, in words: "duration", "words | whitespace".
std::string describe_type(const OptionSpec& spec);

/// A component's options, checked against their declarations and with the fallbacks filled in.
/// The typed getters are for options that are present: required, with a fallback, or tested by `has`.
class Options {
 public:
  /// Reports what is unknown or of the wrong type and leaves it out. Nothing if a required one is missing.
  static std::optional<Options> check(const Node& written, std::span<const OptionSpec> specs,
                                      std::string_view owner, Diagnostics& diagnostics);

  bool has(std::string_view name) const { return values_.find(name) != nullptr; }
  /// Whether the topology gives it, even with a value that has been refused.
  bool is_written(std::string_view name) const { return written_.contains(name); }
  const Node& node(std::string_view name) const;
  /// Of the option if it is present, else of the component.
  const Place& place(std::string_view name) const { return has(name) ? node(name).place : values_.place; }

  const std::string& text(std::string_view name) const { return node(name).text; }
  std::optional<std::string> optional_text(std::string_view name) const;
  /// Empty if the option is absent.
  std::vector<std::string> texts(std::string_view name) const;
  bool flag(std::string_view name) const { return node(name).value().as_bool(); }
  int64_t integer(std::string_view name) const { return as_key(node(name).value()).as_int(); }
  std::optional<size_t> optional_count(std::string_view name) const;
  double number(std::string_view name) const { return node(name).value().as_number(); }
  Duration duration(std::string_view name) const;
  size_t size(std::string_view name) const;

 private:
  Node values_;
  std::set<std::string, std::less<>> written_;
};

}  // namespace storm
