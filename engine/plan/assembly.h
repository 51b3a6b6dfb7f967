#pragma once

#include <vector>

#include "engine/plan/plan.h"

// Puts components into a plan: the user's, and the hidden ones that they call for.

namespace storm {

/// A task that drops whatever it is given.
std::unique_ptr<Bolt> make_dropper(Context& context);

/// Has its operator plan it.
void plan_by_operator(Component& component, const Planning& planning);

/// Connects a component whose senders are all in the plan, and gives its position.
size_t add_component(Plan& plan, Component component, std::vector<Edge> inputs);

StreamSpec errors_stream();

/// Adds the combiner that `feed` leads into, on behalf of a receiver that is not yet in the plan.
size_t add_combiner(Plan& plan, Edge feed, const Component& receiver, const Combiner& combiner);

/// Has the registry's default sink read the first stream of each of these components.
void add_hidden_sink(Plan& plan, std::span<const size_t> senders, const Topology& topology,
                     const Registry& registry, Diagnostics& diagnostics);

/// If no results end in a sink, has that one read each bolt that nobody else reads.
void add_default_sink(Plan& plan, const Topology& topology, const Registry& registry,
                      Diagnostics& diagnostics);

}  // namespace storm
