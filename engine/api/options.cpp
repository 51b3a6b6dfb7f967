#include "engine/api/options.h"

#include <fmt/core.h>

#include <stdexcept>

#include "engine/base/collect.h"
#include "engine/base/text.h"
#include "engine/config/node_reader.h"

namespace storm {
namespace {

bool fits(const Node& node, const OptionSpec& spec, const NodeReader& read) {
  const std::string what = quote(spec.name);
  switch (spec.type) {
    case OptionType::Text:
    case OptionType::Field:
      return read.text(node, what).has_value();
    case OptionType::Texts:
    case OptionType::Fields:
      return read.texts(node, what).has_value();
    case OptionType::Flag:
      return read.flag(node, what).has_value();
    case OptionType::Integer:
      return read.integer(node, what, spec.least, spec.most).has_value();
    case OptionType::Number:
      return read.number(node, what).has_value();
    case OptionType::Period:
      return read.duration(node, what).has_value();
    case OptionType::Size:
      return read.size(node, what).has_value();
    case OptionType::Choice:
      return read.choice(node, what, spec.choices).has_value();
    case OptionType::List:
      read.list(node, what);
      return node.is_list();
    case OptionType::Map:
      return read.map(node, what);
    case OptionType::MapOrNone:
      if (node.is_map() || (node.is_scalar() && node.text == "none")) return true;
      read.expected(node, what, "a map of keys and values, or none");
      return false;
    case OptionType::FieldsOrMap:
    case OptionType::TextsOrMap:
      break;
  }
  return node.is_map() || read.texts(node, what).has_value();
}

}  // namespace

std::vector<std::string> entry_names(std::span<const EntrySpec> entries) {
  return collect(entries, [](const EntrySpec& entry) { return entry.name; });
}

std::string describe_type(const OptionSpec& spec) {
  static const std::vector<std::string> kNames = {
      "text",     "list of text", "true | false",  "whole number", "number",
      "duration", "size",         "choice",        "field",        "fields",
      "list",     "map",          "fields or map", "map or none",  "list of text, or map"};
  return spec.type == OptionType::Choice ? join(spec.choices, " | ") : kNames[static_cast<size_t>(spec.type)];
}

std::optional<Options> Options::check(const Node& written, std::span<const OptionSpec> specs,
                                      std::string_view owner, Diagnostics& diagnostics) {
  const NodeReader read(diagnostics);
  const std::string what = fmt::format("the options of {}", owner);
  std::vector<std::string> known;
  Options options;
  options.values_ = Node::empty(Node::Shape::Map, written.place);
  bool complete = true;
  for (const OptionSpec& spec : specs) {
    known.push_back(spec.name);
    const Node key = Node::scalar(spec.name, written.place);
    const Node* node = spec.required ? read.required(written, owner, spec.name) : written.find(spec.name);
    if (node != nullptr) options.written_.insert(spec.name);
    if (node != nullptr && fits(*node, spec, read)) {
      options.values_.set(key, *node);
    } else if (spec.fallback) {
      options.values_.set(key, Node::scalar(*spec.fallback, written.place));
    } else if (spec.required) {
      complete = false;
    }
  }
  read.map(written, what, known);
  return complete ? std::optional(std::move(options)) : std::nullopt;
}

const Node& Options::node(std::string_view name) const {
  const Node* node = values_.find(name);
  if (node == nullptr) throw std::logic_error(fmt::format("the option \"{}\" is absent", name));
  return *node;
}

std::optional<std::string> Options::optional_text(std::string_view name) const {
  return has(name) ? std::optional(text(name)) : std::nullopt;
}

std::vector<std::string> Options::texts(std::string_view name) const {
  return has(name) ? collect(node(name).one_or_many(), &Node::text) : std::vector<std::string>();
}

std::optional<size_t> Options::optional_count(std::string_view name) const {
  return has(name) ? std::optional(static_cast<size_t>(integer(name))) : std::nullopt;
}

Duration Options::duration(std::string_view name) const {
  return parse_duration(text(name)).value_or(Duration());
}

size_t Options::size(std::string_view name) const {
  return parse_size(text(name)).value_or(0);
}

}  // namespace storm
