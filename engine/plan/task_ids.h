#pragma once

#include "engine/api/topology_context.h"
#include "engine/plan/plan.h"

namespace storm {

/// Gives every component its `first_task_id`.
void number_tasks(Plan& plan);

TopologyContext topology_context_of(const Plan& plan, const Component& component);
std::vector<TopologyContext::Part> parts_of(const Plan& plan);

}  // namespace storm
