#include "cli/survey/field_survey.h"

#include "engine/base/text.h"
#include "engine/tuple/nested.h"
#include "operators/kit/types/conversion.h"
#include "operators/kit/types/times.h"

namespace storm {
namespace {

const std::string kFloatWithComma = "float, with decimal: \",\"";

std::string likely_type_of_text(const Value& value) {
  const std::string_view text = unpadded(value.as_text());
  const auto converts = [&](FieldType type, const Notation& notation = {}) {
    TextStore store;
    std::string currency;
    return convert(value, type, notation, store, currency).has_value();
  };
  if (spells_null(text)) return "";
  if (parse_time(text) && !has_only_letters_digits_and("", text)) return "time";
  // As a number, a code such as 007 would lose its zeros.
  if (text.size() > 1 && text[0] == '0' && is_digit(text[1])) return "text";
  if (converts(FieldType::Int) && text.find('.') == std::string_view::npos) return "int";
  if (converts(FieldType::Float)) return "float";
  if (converts(FieldType::Float, {.decimal = ',', .doubtful_marks = ",."})) return kFloatWithComma;
  return converts(FieldType::Bool) ? "bool" : "text";
}

std::string likely_type(const Value& value, FieldType declared) {
  switch (value.kind()) {
    case Kind::Null:
      return "";
    case Kind::Bool:
      return "bool";
    case Kind::Int:
      return declared == FieldType::Time ? "time" : "int";
    case Kind::Float:
      return "float";
    case Kind::Text:
      return likely_type_of_text(value);
    case Kind::List:
      return "list";
    case Kind::Map:
      break;
  }
  return "map";
}

std::string common_name(const std::string& one, const std::string& other) {
  if (one.empty() || one == other || (one == "int" && other.starts_with("float"))) return other;
  if (other.empty() || (other == "int" && one.starts_with("float"))) return one;
  const auto is_nested = [](const std::string& type) {
    return type == "list" || type == "map" || type == "mixed";
  };
  return is_nested(one) || is_nested(other) ? "mixed" : "text";
}

}  // namespace

void FieldSurvey::add(const std::string& name, const Value& value, FieldType declared) {
  if (value.kind() == Kind::Map && !Items(value).empty()) return add_all(value, name + ".");
  if (!places_.contains(name) && entries_.size() == kMostFields) {
    has_left_out_ = true;
    return;
  }
  const auto [place, is_new] = places_.try_emplace(name, entries_.size());
  if (is_new) entries_.push_back({name});
  Entry& entry = entries_[place->second];
  const std::string type = likely_type(value, declared);
  if (entry.type.empty() && !type.empty())
    entry.example = value.is_int() && type == "time" ? format_time(value.as_int()) : to_text(value);
  entry.type = common_name(entry.type, type);
}

void FieldSurvey::add_all(const Value& map, const std::string& prefix) {
  for (Items items(map); !items.empty();) {
    const std::string name = prefix + to_text(items.next());
    add(name, items.next());
  }
}

}  // namespace storm
