#include "engine/cluster/recovery.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"

namespace storm::cluster {
namespace {

bool holds_state(const Component& bolt) {
  return !bolt.is_spout() && bolt.traits().keeps != Keeps::Nothing;
}

}  // namespace

bool is_stateless(const Plan& plan) {
  return std::ranges::none_of(plan.components, [](const Component& component) {
    return holds_state(component) || component.traits().acks_itself();
  });
}

bool feeds_child(const Plan& plan, size_t component) {
  const auto acks_itself = [](const Component& bolt) { return bolt.traits().acks_itself(); };
  return plan.find_downstream(component, acks_itself) != nullptr;
}

bool races_windows(const Plan& plan, const Component& component) {
  return std::ranges::any_of(plan.components, [&](const Component& spout) {
    return spout.timed_by && std::ranges::binary_search(component.watched_sources, spout.first_source);
  });
}

std::optional<std::string> loss_at_restart(const Plan& plan, size_t component) {
  const Component& own = plan.components[component];
  const auto is_its_combiner = [&](const Component& other) { return other.combines_for == component; };
  if (holds_state(own) || std::ranges::any_of(plan.components, is_its_combiner))
    return "the state that it held";
  if (own.is_spout()) {
    if (const Component* holder = plan.find_downstream(component, holds_state))
      return fmt::format("its place in the input, some of which {} has taken in", quote(holder->id));
    if (own.traits().is_external() && own.traits().acking == Acking::ByEngine)
      return "its place in the input, which it commits nowhere";
  }
  const auto is_untracked = [&](size_t output) {
    return !own.emits_tracked() ||
           (own.is_spout() && plan.stream_of(plan.edges[output]).name == kErrorsStream);
  };
  if (!own.all_tracked || std::ranges::any_of(own.outputs, is_untracked))
    return "tuples that are not tracked";
  if (races_windows(plan, own)) return "tuples whose replay would be late for their window";
  return std::nullopt;
}

}  // namespace storm::cluster
