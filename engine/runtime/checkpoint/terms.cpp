#include "engine/runtime/checkpoint/terms.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"

namespace storm {
namespace {

using Terms = std::vector<std::pair<std::string, std::string>>;

constexpr std::string_view kTimekeeperPrefix = "__time of ";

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

std::string grouping_term(const Edge& edge) {
  return fmt::format("the grouping of input {}", edge.input + 1);
}

std::string windowing_term(const Edge& edge) {
  return fmt::format("the windowing of input {}", edge.input + 1);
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

void add_state_terms(const Plan& plan, const Component& component, Terms& terms) {
  if (component.keying()) terms.emplace_back("the key", as_list(component.keying()->key_names()));
  if (component.window()) terms.emplace_back("the window", component.window()->describe());
  for (const OptionSpec& option : component.spec->options) {
    if (option.may_change || !component.options.has(option.name)) continue;
    // Defaults are left out, so that a later release can add options.
    const std::string value = one_line(component.options.node(option.name));
    if (value != option.fallback) terms.emplace_back(option_term(option), value);
  }
  const bool keeps_rows = !component.keying() || component.keying()->result != Keying::Result::Totals ||
                          (component.window() && !component.window()->has_panes());
  for (const size_t input : component.inputs) {
    const Edge& edge = plan.edges[input];
    const Schema& schema = plan.stream_of(plan.feed_of(edge)).schema;
    terms.emplace_back(grouping_term(edge), grouping_text(plan, edge));
    if (keeps_rows)
      terms.emplace_back(fmt::format("the row of input {}", edge.input + 1), row_text(schema, component));
    if (schema.windowed) terms.emplace_back(windowing_term(edge), "on");
  }
}

/// What the terms that are left out at their defaults stand for.
Terms default_terms(const Plan& plan, const Component& component) {
  Terms terms;
  for (const OptionSpec& option : component.spec->options) {
    if (option.fallback) terms.emplace_back(option_term(option), *option.fallback);
  }
  for (const size_t input : component.inputs) {
    const Edge& edge = plan.edges[input];
    terms.emplace_back(windowing_term(edge), "off");
    // A checkpoint that has no variables does not depend on the grouping.
    if (component.traits().keeps == Keeps::Variables)
      terms.emplace_back(grouping_term(edge), grouping_text(plan, edge));
  }
  return terms;
}

/// Without those that make no difference to this component's state.
Terms binding(Terms terms, const Plan& plan, const Component& component) {
  if (works_in_windows(component)) return terms;
  for (const size_t input : component.inputs)
    std::erase_if(terms, [&](const auto& term) { return term.first == windowing_term(plan.edges[input]); });
  return terms;
}

std::optional<std::string> value_of(const std::string& name, const Terms& terms, const Terms& defaults) {
  for (const Terms* some : {&terms, &defaults}) {
    const auto found = std::ranges::find(*some, name, &Terms::value_type::first);
    if (found != some->end()) return found->second;
  }
  return std::nullopt;
}

std::optional<std::string> changed_term(const std::string& id, const Terms& before, const Terms& now,
                                        const Terms& defaults) {
  for (const Terms* terms : {&now, &before}) {
    for (const auto& [name, value] : *terms) {
      const std::optional<std::string> was = value_of(name, before, defaults);
      const std::optional<std::string> is = value_of(name, now, defaults);
      if (was == is) continue;
      return fmt::format("{} of {} was {} and is now {}", name, quote(id), was ? quote(*was) : "left out",
                         is ? quote(*is) : "left out");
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

Terms terms_of(const Plan& plan, const Component& component, bool writes_file) {
  Terms terms = {{"the type", component.spec->name}};
  for (const size_t input : component.inputs) {
    const Edge& edge = plan.edges[input];
    terms.emplace_back(fmt::format("input {}", edge.input + 1),
                       plan.sender_of(edge).id + "." + plan.stream_of(plan.feed_of(edge)).name);
    if (component.traits().keeps == Keeps::Variables)
      terms.emplace_back(grouping_term(edge), grouping_text(plan, edge));
  }
  if (component.traits().keeps == Keeps::State || writes_file) add_state_terms(plan, component, terms);
  return terms;
}

std::optional<std::string> obstacle_to_resuming(const Plan& plan, const Checkpoint& checkpoint,
                                                bool simulated) {
  if (simulated != checkpoint.simulated)
    return simulated ? "it is of a real run, not a simulation" : "it is of a simulation, not a real run";
  for (const auto& [id, saved] : checkpoint.components) {
    const auto has_it = [&, &wanted = id](const Component& component) {
      return saved_id(plan, component) == wanted;
    };
    if (!id.starts_with(kTimekeeperPrefix) && std::ranges::none_of(plan.components, has_it))
      return fmt::format("the topology no longer has {}", quote(id));
  }
  for (const Component& component : plan.components) {
    const std::optional<std::string> id = saved_id(plan, component);
    if (!id || component.keeps_time_for) continue;
    const auto found = checkpoint.components.find(*id);
    if (found == checkpoint.components.end()) return fmt::format("{} is new in the topology", quote(*id));
    const SavedComponent& saved = found->second;
    if (saved.tasks.size() != component.tasks) {
      return fmt::format("numTasks of {} was {} and is now {}, but state stays with its task", quote(*id),
                         saved.tasks.size(), component.tasks);
    }
    const Terms terms = terms_of(plan, component, saved.output.has_value());
    if (auto change = changed_term(*id, binding(saved.terms, plan, component),
                                   binding(terms, plan, component), default_terms(plan, component)))
      return change;
  }
  return std::nullopt;
}

}  // namespace storm
