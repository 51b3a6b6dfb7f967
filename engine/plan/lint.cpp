#include "engine/plan/lint.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"

namespace storm {
namespace {

using Result = Keying::Result;

/// Whether the later bolt makes right totals of the earlier one's partial results. A field that is none of
/// those may be one under another name, and is given the benefit of the doubt.
bool can_merge(const Keying& later, const Keying& earlier) {
  return !later.merges.empty() && std::ranges::all_of(later.merges, [&](const auto& merge) {
    const auto result = earlier.merged_by.find(merge.first);
    return result == earlier.merged_by.end() || result->second == merge.second;
  });
}

/// Why rows that the later ranker wants may be outside the earlier top; empty if they cannot be.
std::string why_top_misses(const Keying& earlier, const Keying& later) {
  if (later.top > earlier.top)
    return fmt::format("is {}, below the {}", earlier.top.value_or(0), later.top.value_or(0));
  if (later.keeps_ties && !earlier.keeps_ties) return "keeps no ties, unlike that";
  if (later.top_by != earlier.top_by) {
    return fmt::format("goes by {}, unlike that", quote(earlier.top_by));
  }
  const std::vector<std::string> groups =
      earlier.result == Result::Ranking ? earlier.key_names() : std::vector<std::string>();
  for (const FieldRef& field : later.key) {
    const bool is_bound = field.name == "window_start" || field.name == "window_end";
    if (!is_bound && std::ranges::count(groups, field.name) == 0)
      return fmt::format("is not for each {}, unlike that", quote(field.name));
  }
  return "";
}

class Linter {
 public:
  Linter(const Plan& plan, Diagnostics& diagnostics) : plan_(plan), diagnostics_(diagnostics) {}

  void check(size_t index) const {
    const Component& component = plan_.components[index];
    for (const size_t input : component.inputs) check_signals(plan_.edges[input]);
    const std::optional<Keying>& keying = component.keying();
    if (!keying) {
      check_repeats_upstream(index);
      return;
    }
    const bool has_sessions = component.window() && component.window()->shape == WindowSpec::Shape::Sessions;
    if (keying->result == Result::Sequence || (has_sessions && keying->result != Result::Join)) {
      check_sequence(component, *keying);
      return;
    }
    if (keying->result == Result::Totals) check_totals(index, *keying);
    if (keying->result == Result::Ranking) check_ranking(index, *keying);
    if (keying->result == Result::Join) lint_join(plan_, component, *keying, diagnostics_);
    if (keying->top) check_top(index, *keying);
  }

 private:
  /// The bolts behind a component, on each path up to the first keyed one.
  std::vector<const Component*> reached_until_keyed(size_t index) const {
    std::vector<const Component*> found;
    std::vector<bool> reached(plan_.components.size());
    for (size_t at = index; at < reached.size(); ++at) {
      if (at != index && !reached[at]) continue;
      if (at != index) found.push_back(&plan_.components[at]);
      if (at != index && plan_.components[at].keying()) continue;
      for (const size_t output : plan_.components[at].outputs) {
        if (plan_.edges[output].stream == 0) reached[plan_.edges[output].to] = true;
      }
    }
    return found;
  }

  std::vector<const Component*> next_keyed(size_t index) const {
    std::vector<const Component*> found = reached_until_keyed(index);
    std::erase_if(found, [](const Component* each) { return !each->keying(); });
    return found;
  }

  /// Whether there are keyed bolts behind it, and all pass the test.
  template <typename Test>
  bool feeds(size_t index, Test test) const {
    const std::vector<const Component*> next = next_keyed(index);
    return !next.empty() && std::ranges::all_of(next, [&](const Component* each) {
      return each->keying() && test(*each->keying());
    });
  }

  /// An input by which rows of one key can reach different tasks, or null.
  const Edge* splitting_edge(const Component& component, const Keying& keying) const {
    if (component.tasks == 1) return nullptr;
    const Edge* first = nullptr;
    for (const size_t input : component.inputs) {
      const Edge& edge = plan_.edges[input];
      if (edge.signals) continue;
      if (first == nullptr) first = &edge;
      const auto parts = deciding_parts(plan_, edge, keying);
      const bool as_first =
          edge.grouping.type == first->grouping.type && parts == deciding_parts(plan_, *first, keying);
      if (!parts || !as_first) return &edge;
    }
    return nullptr;
  }

  /// Whether every task gets every tuple, which has then been warned of.
  bool check_repeats(const Component& component, const Keying& keying) const {
    for (const size_t input : component.inputs) {
      const Edge& edge = plan_.edges[input];
      if (edge.signals || edge.grouping.type != GroupingType::All || component.tasks == 1) continue;
      diagnostics_.warn(edge.place,
                        fmt::format("with the grouping all, each tuple counts {} times in {}",
                                    component.tasks, quote(component.id)),
                        advise_grouping(keying.key_names()));
      return true;
    }
    return false;
  }

  /// A bolt whose tasks all do the same multiplies what is broadcast to it.
  void check_repeats_upstream(size_t index) const {
    const Component& component = plan_.components[index];
    if (component.tasks == 1 || component.traits().depends_on_tasks()) return;
    for (const size_t input : component.inputs) {
      const Edge& edge = plan_.edges[input];
      if (edge.signals || edge.grouping.type != GroupingType::All) continue;
      for (const Component* next : next_keyed(index)) {
        if (!next->keying() || next->keying()->result != Result::Totals) continue;
        diagnostics_.warn(edge.place,
                          fmt::format("with the grouping all, each tuple counts {} times in {}",
                                      component.tasks, quote(next->id)),
                          "use the grouping shuffle");
      }
    }
  }

  void check_sequence(const Component& component, const Keying& keying) const {
    const Edge* edge = splitting_edge(component, keying);
    if (edge == nullptr || check_repeats(component, keying)) return;
    diagnostics_.warn(
        edge->place,
        fmt::format(
            "this grouping splits a key over the {} tasks of {}, so each sees only some of its tuples",
            component.tasks, quote(component.id)),
        advise_grouping(keying.key_names()));
  }

  void check_totals(size_t index, const Keying& keying) const {
    const Component& component = plan_.components[index];
    const Edge* edge = splitting_edge(component, keying);
    if (edge == nullptr || check_repeats(component, keying)) return;
    const std::string split = fmt::format("this grouping splits a key over the {} tasks of {}",
                                          component.tasks, quote(component.id));
    if (keying.top) {
      diagnostics_.warn(edge->place, split + ", so its \"top\" cuts partial counts",
                        advise_grouping(keying.key_names()));
    } else if (!feeds(index, [&](const Keying& next) { return can_merge(next, keying); })) {
      diagnostics_.warn(edge->place, split + ", and nothing after it merges their partial results",
                        advise_grouping(keying.key_names()));
    } else {
      check_partials(index, keying);
    }
  }

  /// Only the bolt that merges partial results may look at them.
  void check_partials(size_t index, const Keying& keying) const {
    for (const Component* later : reached_until_keyed(index)) {
      const std::vector<std::string>& fields = later->as_bolt.evaluates;
      const auto partial = std::ranges::find_if(
          fields, [&](const std::string& name) { return keying.merged_by.contains(name); });
      if (partial == fields.end()) continue;
      diagnostics_.warn(
          later->place,
          fmt::format("{} goes by {}, which is only one task's part of each total of {}", quote(later->id),
                      quote(*partial), quote(plan_.components[index].id)),
          fmt::format("move it behind {}, which merges them", quote(next_keyed(index).front()->id)));
    }
  }

  void check_ranking(size_t index, const Keying& keying) const {
    const Component& component = plan_.components[index];
    const Edge* edge = splitting_edge(component, keying);
    if (edge == nullptr || check_repeats(component, keying)) return;
    if (feeds(index, [](const Keying& next) { return next.result == Result::Ranking; })) return;
    diagnostics_.warn(edge->place,
                      fmt::format("{} is the last ranker, yet each of its {} tasks ranks only its own "
                                  "share",
                                  quote(component.id), component.tasks),
                      advise_grouping(keying.key_names()) + ", or add a last ranker with one task");
  }

  void check_top(size_t index, const Keying& keying) const {
    const Component& component = plan_.components[index];
    for (const Component* next : next_keyed(index)) {
      const std::optional<Keying>& later = next->keying();
      const std::string reason =
          later && later->result == Result::Ranking ? why_top_misses(keying, *later) : "";
      if (reason.empty()) continue;
      diagnostics_.warn(component.place,
                        fmt::format("the \"top\" of {} {} of {}, which may miss rows", quote(component.id),
                                    reason, quote(next->id)),
                        later->top > keying.top ? fmt::format("raise it to {}", *later->top)
                                                : "rank alike in both, or only in the last");
    }
  }

  void check_signals(const Edge& edge) const {
    const Component& receiver = plan_.components[edge.to];
    const GroupingType type = edge.grouping.type;
    const bool by_chance = type == GroupingType::Shuffle || type == GroupingType::None ||
                           type == GroupingType::LocalOrShuffle || type == GroupingType::PartialKey;
    if (!edge.signals || !by_chance || receiver.tasks == 1) return;
    diagnostics_.warn(
        edge.place,
        fmt::format("each signal reaches only one of the {} tasks of {}", receiver.tasks, quote(receiver.id)),
        "use the grouping all");
  }

  const Plan& plan_;
  Diagnostics& diagnostics_;
};

void lint_loops(const Plan& plan, Diagnostics& diagnostics) {
  for (size_t index = 0; index < plan.components.size(); ++index) {
    const Component& spout = plan.components[index];
    if (!spout.as_spout.takes_up) continue;
    const Component* sink = plan.find_downstream(index, [&](const Component& other) {
      return other.destination.kind == Destination::Kind::Service &&
             spout.as_spout.takes_up(other.destination.path);
    });
    if (sink == nullptr) continue;
    diagnostics.error(
        spout.place,
        fmt::format("{} would read what {} writes, again and again", quote(spout.id), quote(sink->id)),
        "have its pattern leave that out");
  }
}

}  // namespace

std::optional<std::vector<size_t>> deciding_parts(const Plan& plan, const Edge& edge, const Keying& keying) {
  const GroupingType type = edge.grouping.type;
  if (type == GroupingType::Global || type == GroupingType::Direct) return std::vector<size_t>();
  if (type != GroupingType::Fields && type != GroupingType::Custom) return std::nullopt;
  std::vector<size_t> parts;
  // A bolt that works inside the windows of its input keeps their rows apart anyway.
  const size_t bounds =
      plan.components[edge.to].window() || keying.result == Result::Join || keying.result == Result::Sequence
          ? 0
          : plan.stream_of(edge).schema.first();
  for (const size_t position : edge.grouping.fields) {
    if (position < bounds) {
      parts.push_back(keying.key.size() + position);
      continue;
    }
    const auto part = std::ranges::find(edge.key, position);
    if (part == edge.key.end()) return std::nullopt;
    parts.push_back(static_cast<size_t>(part - edge.key.begin()));
  }
  return parts;
}

std::string advise_grouping(std::span<const std::string> key) {
  return key.empty() ? "use grouping: global"
                     : fmt::format("use grouping: {{type: fields, args: [{}]}}", join(key));
}

void lint(const Plan& plan, Diagnostics& diagnostics) {
  const Linter linter(plan, diagnostics);
  for (size_t i = 0; i < plan.components.size(); ++i) linter.check(i);
  lint_loops(plan, diagnostics);
  lint_silence(plan, diagnostics);
  lint_time(plan, diagnostics);
}

}  // namespace storm
