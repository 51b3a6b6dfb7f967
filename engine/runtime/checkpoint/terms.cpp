#include "engine/runtime/checkpoint/terms.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "engine/base/text.h"

namespace storm {
namespace {

constexpr std::string_view kTimekeeperPrefix = "__time of ";
constexpr const char* kTypeTerm = "the type";
constexpr const char* kKeyKindTerm = "the kind of the key ";
constexpr const char* kWindowTerm = "the window";
constexpr const char* kVariablesTerm = "variables";

std::string as_list(const std::vector<std::string>& items) {
  return "[" + join(items, ", ") + "]";
}

/// As YAML on one line, where a list of one is its item.
std::string one_line(const Node& node) {
  if (node.is_null()) return "null";
  if (node.is_scalar()) return node.text;
  if (node.is_list() && node.items.size() == 1) return one_line(node.items.front());
  std::vector<std::string> items;
  items.reserve(node.items.size());
  for (const Node& item : node.items)
    items.push_back((node.is_map() ? node.keys[items.size()].text + ": " : "") + one_line(item));
  return node.is_map() ? "{" + join(items, ", ") + "}" : as_list(items);
}

std::string grouping_text(const Plan& plan, const Edge& edge) {
  const GroupingPlan& grouping = edge.grouping;
  const std::vector<std::string> fields = plan.stream_of(edge).schema.names_at(grouping.fields);
  return name_of(grouping.type) + (fields.empty() ? "" : " " + as_list(fields)) +
         (grouping.name.empty() ? "" : " " + grouping.name) +
         (grouping.script.empty() ? "" : " " + grouping.script);
}

/// Whether it keeps the windows of its inputs apart.
bool works_in_windows(const Component& component) {
  const std::optional<Keying>& keying = component.keying();
  return keying && (keying->result == Keying::Result::Totals || keying->result == Keying::Result::Ranking);
}

std::string option_term(const OptionSpec& option) {
  return "the option " + option.name;
}

std::string input_term(size_t input) {
  return fmt::format("input {}", input + 1);
}

std::string grouping_term(size_t input) {
  return "the grouping of " + input_term(input);
}

std::string windowing_term(const Edge& edge) {
  return "the windowing of " + input_term(edge.input);
}

/// Which fields of an open stream are decoded matters only to a bolt that holds its rows.
std::string row_text(Schema schema, const Component& component) {
  const bool holds_rows = !component.is_sink() || !component.as_bolt.awaited.inputs.empty();
  if (!holds_rows)
    std::erase_if(schema.fields, [](const Field& field) { return field.role == FieldRole::Decoded; });
  std::vector<std::string> names = schema.shown_names();
  if (schema.is_open()) names.emplace_back("…");
  return as_list(names);
}

std::string row_term(const Edge& edge) {
  return "the row of " + input_term(edge.input);
}

bool keeps_rows(const Component& component) {
  if (!component.keying()) return true;
  if (component.keying()->result == Keying::Result::Sequence) return component.window().has_value();
  return component.keying()->result != Keying::Result::Totals ||
         (component.window() && !component.window()->has_panes());
}

/// The text "200" and the number 200 are two keys.
void add_key_terms(const Keying& keying, Terms& terms) {
  terms.emplace_back("the key", as_list(keying.key_names()));
  for (const FieldRef& field : keying.key) {
    if (field.type == FieldType::Any) continue;
    terms.emplace_back(kKeyKindTerm + field.name, holds_text(field.type)      ? "text"
                                                  : holds_numbers(field.type) ? "number"
                                                                              : "bool");
  }
}

void add_state_terms(const Plan& plan, const Component& component, Terms& terms) {
  if (component.keying()) add_key_terms(*component.keying(), terms);
  if (component.window()) terms.emplace_back(kWindowTerm, component.window()->describe());
  for (const OptionSpec& option : component.spec->options) {
    if (option.may_change || !component.options.has(option.name)) continue;
    // Defaults are left out, so that a later release can add options.
    const std::string value = one_line(component.options.node(option.name));
    if (value != option.fallback) terms.emplace_back(option_term(option), value);
  }
  for (const size_t input : component.inputs) {
    const Edge& edge = plan.edges[input];
    const Schema& schema = plan.stream_of(plan.feed_of(edge)).schema;
    terms.emplace_back(grouping_term(edge.input), grouping_text(plan, edge));
    if (keeps_rows(component)) terms.emplace_back(row_term(edge), row_text(schema, component));
    if (schema.windowed) terms.emplace_back(windowing_term(edge), "on");
  }
}

/// What the terms that are left out at their defaults stand for.
Terms default_terms(const Plan& plan, const Component& component) {
  Terms terms;
  for (const OptionSpec& option : component.spec->options) {
    if (option.fallback) terms.emplace_back(option_term(option), *option.fallback);
  }
  for (const size_t input : component.inputs) terms.emplace_back(windowing_term(plan.edges[input]), "off");
  return terms;
}

std::optional<std::string> value_of(const std::string& name, const Terms& terms, const Terms& defaults = {}) {
  for (const Terms* some : {&terms, &defaults}) {
    const auto found = std::ranges::find(*some, name, &Terms::value_type::first);
    if (found != some->end()) return found->second;
  }
  return std::nullopt;
}

/// In options that name the senders of a bolt's inputs, as a join's do. `sender` has its stream behind a dot.
void name_by_number(const std::string& sender, size_t input, Terms& terms) {
  for (size_t dot = sender.find('.'); dot != std::string::npos; dot = sender.find('.', dot + 1)) {
    for (auto& [name, value] : terms) {
      for (const char end : {',', '}'})
        boost::replace_all(value, fmt::format("from: {}{}", sender.substr(0, dot), end),
                           fmt::format("from: {}{}", input_term(input), end));
    }
  }
}

/// Without those that make no difference to this component's state.
Terms binding(Terms terms, const Plan& plan, const Component& component) {
  const auto drop = [&](const std::string& name) {
    std::erase_if(terms, [&](const auto& term) { return term.first == name; });
  };
  drop(kVariablesTerm);
  for (size_t input = 0; std::optional<std::string> sender = value_of(input_term(input), terms); ++input)
    name_by_number(*sender, input, terms);
  for (const size_t input : component.inputs) {
    // Other bolts may stand before it by now.
    drop(input_term(plan.edges[input].input));
    if (!keeps_rows(component)) drop(row_term(plan.edges[input]));
    if (!works_in_windows(component)) drop(windowing_term(plan.edges[input]));
  }
  return terms;
}

std::string shown_term(const std::string& name, const std::optional<std::string>& value) {
  if (!value) return "left out";
  return quote(name == kWindowTerm ? shown_window(*value) : *value);
}

std::optional<std::string> first_change(const std::string& id, const Terms& before, const Terms& now,
                                        const Terms& defaults) {
  for (const Terms* terms : {&now, &before}) {
    for (const auto& [name, value] : *terms) {
      const std::optional<std::string> was = value_of(name, before, defaults);
      const std::optional<std::string> is = value_of(name, now, defaults);
      if (was == is) continue;
      return fmt::format("{} of {} was {} and is now {}", name, quote(id), shown_term(name, was),
                         shown_term(name, is));
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> saved_id(const Plan& plan, const Component& component) {
  if (component.combines_for) return std::nullopt;
  if (component.keeps_time_for) {
    return fmt::format("{}{}{}", kTimekeeperPrefix, component.id,
                       component.runs_in ? " in " + plan.components[*component.runs_in].id : "");
  }

  return component.hidden ? "__" + component.id : component.id;
}

bool is_timekeeper_id(std::string_view id, std::optional<std::string_view> bolt) {
  if (!take_prefix(id, kTimekeeperPrefix)) return false;
  return !bolt || (take_prefix(id, *bolt) && (id.empty() || id.starts_with(" in ")));
}

Terms terms_of(const Plan& plan, const Component& component, Holdings holdings) {
  const bool keeps_state = component.traits().keeps == Keeps::State || holdings.file;
  Terms terms = {{kTypeTerm, component.spec->name}};
  for (const size_t input : component.inputs) {
    const Edge& edge = plan.edges[input];
    terms.emplace_back(input_term(edge.input),
                       plan.sender_of(edge).id + "." + plan.stream_of(plan.feed_of(edge)).name);
    if (holdings.variables && !keeps_state)
      terms.emplace_back(grouping_term(edge.input), grouping_text(plan, edge));
  }
  if (keeps_state) add_state_terms(plan, component, terms);
  if (holdings.variables) terms.emplace_back(kVariablesTerm, "changed");
  return terms;
}

std::string type_of(const SavedComponent& saved) {
  return value_of(kTypeTerm, saved.terms).value_or("");
}

bool has_state(const SavedComponent& saved) {
  return !value_of(input_term(0), saved.terms) || value_of(grouping_term(0), saved.terms);
}

bool has_variables(const SavedComponent& saved) {
  return value_of(kVariablesTerm, saved.terms).has_value();
}

std::vector<std::string> inputs_of(const SavedComponent& saved) {
  std::vector<std::string> inputs;
  while (std::optional<std::string> input = value_of(input_term(inputs.size()), saved.terms))
    inputs.push_back(std::move(*input));
  return inputs;
}

std::optional<std::string> changed_term(const Plan& plan, const Component& component,
                                        const SavedComponent& saved) {
  Terms before = saved.terms;
  Terms now =
      terms_of(plan, component, {saved.output.has_value(), component.traits().keeps == Keeps::Variables});
  // What an earlier release saved may depend on an option that this one's does not.
  for (const OptionSpec& option : component.spec->options) {
    if (option.may_change && component.options.has(option.name) && value_of(option_term(option), before))
      now.emplace_back(option_term(option), one_line(component.options.node(option.name)));
  }
  // The kind of a key counts only where both know it.
  for (const auto& [one, other] : {std::pair(&before, &now), std::pair(&now, &before)}) {
    std::erase_if(*one, [&, known = other](const auto& term) {
      return term.first.starts_with(kKeyKindTerm) && !value_of(term.first, *known);
    });
  }
  return first_change(component.id, binding(before, plan, component), binding(now, plan, component),
                      default_terms(plan, component));
}

}  // namespace storm
