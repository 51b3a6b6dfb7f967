#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/plan/graph.h"
#include "engine/plan/plan.h"

namespace storm {

/// A stream into the component that is being planned.
struct ResolvedStream {
  const StreamDef* def;
  /// Absent if the plan is to choose it.
  std::optional<GroupingType> grouping;
  size_t from;
  size_t stream;
  Input input;
  size_t receiving_tasks;
};

/// Turns the streams of a topology into the edges of a plan, a receiver at a time.
class EdgePlanner {
 public:
  EdgePlanner(Plan& plan, const Registry& registry, Diagnostics& diagnostics)
      : plan_(plan), registry_(registry), diagnostics_(diagnostics) {}

  /// Lets later components read the streams of this one, which is in the plan.
  void add_sender(size_t component) { senders_[plan_.components[component].id] = component; }

  /// The inputs of a component, if all of them are known. `receiver` is null if its operator is not.
  std::optional<std::vector<ResolvedStream>> resolve_inputs(const Vertex& vertex,
                                                            const OperatorSpec* receiver) const;

  /// For a receiver that is not yet in the plan. Adds the combiners that they call for.
  std::vector<Edge> plan_edges(std::span<const ResolvedStream> inputs, const Component& receiver);
  /// For one that cannot be planned: the fields that its groupings name can be checked all the same.
  void check_named_fields(std::span<const ResolvedStream> inputs) const;

 private:
  std::optional<ResolvedStream> resolve(const StreamDef& def, const OperatorSpec* receiver,
                                        size_t tasks) const;
  Edge plan_edge(const ResolvedStream& stream, size_t number, const Component& receiver);
  GroupingPlan route(const ResolvedStream& stream, const Input& input,
                     std::optional<std::vector<size_t>> key) const;
  bool can_combine(const ResolvedStream& stream, const Component& receiver) const;

  Plan& plan_;
  const Registry& registry_;
  Diagnostics& diagnostics_;
  /// By id.
  std::map<std::string, size_t> senders_;
};

}  // namespace storm
