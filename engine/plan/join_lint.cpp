#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/plan/lint.h"

namespace storm {
namespace {

class JoinLinter {
 public:
  JoinLinter(const Plan& plan, const Component& join, const Keying& keying, Diagnostics& diagnostics)
      : plan_(plan), join_(join), keying_(keying), diagnostics_(diagnostics) {}

  /// A broadcast input meets every other. The rest are divided among the tasks, and it is a row of one of
  /// those that makes a joined row appear in only one task.
  void check() const {
    std::vector<const Edge*> divided;
    const Edge* broadcast = nullptr;
    bool needs_divided = false;
    for (const Keying::Side& side : keying_.sides) {
      const Edge& edge = edge_of(side.input);
      if (edge.grouping.type == GroupingType::All) {
        broadcast = &edge;
      } else {
        divided.push_back(&edge);
        needs_divided = needs_divided || side.required;
      }
    }
    if (broadcast != nullptr && !needs_divided) warn_of_repeats(*broadcast, divided.empty());
    if (divided.size() > 1 || keying_.whole_keys) check_meeting(divided);
  }

 private:
  const Edge& edge_of(size_t input) const {
    return plan_
        .edges[*std::ranges::find(join_.inputs, input, [&](size_t edge) { return plan_.edges[edge].input; })];
  }

  std::string sender(const Edge& edge) const { return quote(plan_.sender_of(edge).id); }

  std::string right_grouping(const Edge& edge) const {
    return advise_grouping(plan_.stream_of(edge).schema.names_at(edge.key));
  }

  /// Whether equal keys of this input go to one task. Only the fields grouping sees keys as they are
  /// compared.
  bool follows_key(const Edge& edge) const {
    const std::optional<std::vector<size_t>> parts = deciding_parts(plan_, edge, keying_);
    if (!parts || edge.grouping.type == GroupingType::Fields) return parts.has_value();
    return std::ranges::none_of(*parts, [&](size_t part) { return keying_.forms[part] != nullptr; });
  }

  bool routes_alike(const Edge& one, const Edge& other) const {
    return one.grouping.type == other.grouping.type && one.grouping.name == other.grouping.name &&
           deciding_parts(plan_, one, keying_) == deciding_parts(plan_, other, keying_);
  }

  void warn_of_repeats(const Edge& edge, bool all_broadcast) const {
    diagnostics_.warn(edge.place,
                      fmt::format("with the grouping all, each of the {} tasks of {} emits {}", join_.tasks,
                                  quote(join_.id),
                                  all_broadcast ? "every joined row"
                                                : fmt::format("the rows of {} that it finds unmatched, so an "
                                                              "outer join repeats them",
                                                              sender(edge))),
                      right_grouping(edge) + ", and the like for the other inputs");
  }

  void check_meeting(std::span<const Edge* const> edges) const {
    const auto opaque = std::ranges::find_if(edges, [](const Edge* edge) {
      return edge->grouping.is_script() || edge->grouping.type == GroupingType::Direct;
    });
    if (opaque != edges.end()) {
      diagnostics_.warn((*opaque)->place,
                        fmt::format("there is no telling whether this grouping brings equal keys "
                                    "to one task of {}",
                                    quote(join_.id)),
                        right_grouping(**opaque));
      return;
    }
    const auto stray = std::ranges::find_if_not(edges, [&](const Edge* edge) { return follows_key(*edge); });
    if (stray != edges.end()) {
      diagnostics_.warn((*stray)->place,
                        fmt::format("this grouping splits a key of {} over the {} tasks of {}, so rows that "
                                    "match may never meet",
                                    sender(**stray), join_.tasks, quote(join_.id)),
                        right_grouping(**stray));
      return;
    }
    const auto odd =
        std::ranges::find_if_not(edges, [&](const Edge* edge) { return routes_alike(*edge, *edges[0]); });
    if (odd == edges.end()) return;
    diagnostics_.warn(
        (*odd)->place,
        fmt::format("{} and {} are grouped differently, so equal keys may go to different tasks "
                    "of {} and never meet",
                    sender(*edges[0]), sender(**odd), quote(join_.id)),
        right_grouping(**odd) + ", and the like for the other inputs");
  }

  const Plan& plan_;
  const Component& join_;
  const Keying& keying_;
  Diagnostics& diagnostics_;
};

}  // namespace

void lint_join(const Plan& plan, const Component& join, const Keying& keying, Diagnostics& diagnostics) {
  if (join.tasks > 1) JoinLinter(plan, join, keying, diagnostics).check();
}

}  // namespace storm
