#include "engine/runtime/checkpoint/fitting.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/runtime/checkpoint/rescaling.h"
#include "engine/runtime/checkpoint/terms.h"
#include "engine/runtime/task/task.h"

namespace storm {
namespace {

class Fitting {
 public:
  Fitting(const Checkpoint& checkpoint, const Plan& plan, const std::set<std::string>& resets)
      : checkpoint_(checkpoint), plan_(plan), resets_(resets) {
    for (const Component& component : plan.components) {
      if (const auto id = saved_id(plan, component); id && !component.keeps_time_for)
        planned_[*id] = &component;
    }
  }

  std::optional<Obstacle> obstacle() const {
    for (const auto& [id, saved] : checkpoint_.components) {
      if (!is_timekeeper_id(id) && !planned_.contains(id) && !resets_.contains(id) && has_state(saved))
        return Obstacle{
            fmt::format(
                "the topology no longer has {}{}", quote(id),
                inputs_of(saved).empty()
                    ? ", and a spout with another id would read its input again, into the state that is kept"
                    : ""),
            id};
    }
    for (const auto& [id, component] : planned_) {
      const SavedComponent* saved = find(id);
      if (saved == nullptr || !has_state(*saved)) {
        if (auto obstacle = obstacle_to_starting(*component)) return obstacle;
      } else if (auto reason = obstacle_to_keeping(*component, *saved)) {
        return Obstacle{std::move(*reason), id};
      }
    }
    return std::nullopt;
  }

  bool keeps(const std::string& id) const {
    if (is_timekeeper_id(id)) {
      return std::ranges::any_of(planned_, [&](const auto& bolt) {
        return is_timekeeper_id(id, bolt.first) && find(bolt.first) != nullptr;
      });
    }
    const SavedComponent* saved = find(id);
    if (saved == nullptr || !planned_.contains(id)) return false;
    const Component& component = *planned_.at(id);
    return has_state(*saved) ||
           (component.spec->name == type_of(*saved) && component.traits().keeps != Keeps::State &&
            revived_by(component, *saved) == nullptr);
  }

 private:
  /// Null if it is new or reset.
  const SavedComponent* find(const std::string& id) const {
    const auto found = checkpoint_.components.find(id);
    return found == checkpoint_.components.end() || resets_.contains(id) ? nullptr : &found->second;
  }

  bool has_ended(const Component& spout) const {
    const SavedComponent* saved = find(spout.id);
    return saved != nullptr && count_ended(*saved) == saved->tasks.size();
  }

  /// The components whose rows reach the edge.
  std::set<const Component*> feeders_of(const Edge& edge) const {
    std::set<const Component*> feeders;
    for (std::vector<size_t> next = {edge.from}; !next.empty();) {
      const Component& sender = plan_.components[next.back()];
      next.pop_back();
      if (!feeders.insert(&sender).second) continue;
      for (const size_t input : sender.inputs) next.push_back(plan_.edges[input].from);
    }
    return feeders;
  }

  /// The same by the saved ids, for an input as inputs_of names it.
  std::set<std::string> saved_feeders_of(const std::string& input) const {
    std::set<std::string> feeders;
    for (std::vector<std::string> next = {input}; !next.empty();) {
      std::string id = std::move(next.back());
      next.pop_back();
      // The name of a stream may have dots too.
      do {
        id.erase(id.rfind('.') == std::string::npos ? 0 : id.rfind('.'));
      } while (!id.empty() && !checkpoint_.components.contains(id));
      if (id.empty() || !feeders.insert(id).second) continue;
      std::ranges::copy(inputs_of(checkpoint_.components.at(id)), std::back_inserter(next));
    }
    return feeders;
  }

  /// A spout that will give rows to an input which the bolt has seen end.
  const Component* revived_by(const Component& bolt, const SavedComponent& saved) const {
    if (bolt.is_spout()) return nullptr;
    StateReader state = saved.tasks.front().reader();
    const SavedProgress progress = SavedProgress::read(state, false);
    for (const size_t input : bolt.inputs) {
      if (!progress.ended && !progress.ended_inputs.contains(plan_.edges[input].input)) continue;
      for (const Component* feeder : feeders_of(plan_.edges[input])) {
        if (feeder->is_spout() && !has_ended(*feeder)) return feeder;
      }
    }
    return nullptr;
  }

  std::optional<Obstacle> obstacle_to_starting(const Component& bolt) const {
    for (size_t i = 0; i < bolt.inputs.size() && bolt.keying(); ++i) {
      for (const Component* feeder : feeders_of(plan_.edges[bolt.inputs[i]])) {
        if (!feeder->is_spout() || !has_ended(*feeder)) continue;
        return Obstacle{
            fmt::format("{} starts empty, and would never get the rows of {}, which has been read to its end",
                        quote(bolt.id), quote(feeder->id)),
            feeder->id};
      }
    }
    return std::nullopt;
  }

  std::optional<std::string> obstacle_to_keeping(const Component& component,
                                                 const SavedComponent& saved) const {
    if (auto change = changed_term(plan_, component, saved)) return change;
    if (auto change = lost_feeder(component, saved)) return change;
    if (const Component* spout = revived_by(component, saved))
      return fmt::format("{} has seen its input end, and so cannot take the rows of {}", quote(component.id),
                         quote(spout->id));
    if (saved.tasks.size() == component.tasks) return std::nullopt;
    std::optional<std::string> why = obstacle_to_rescaling(plan_, component, saved, checkpoint_.version);
    if (component.is_spout() && component.traits().rescales == Rescales::ByChoice &&
        count_ended(saved) % saved.tasks.size() != 0)
      why = "some of its tasks have ended";
    if (!why) return std::nullopt;
    return fmt::format("numTasks of {} was {} and is now {}, but {}", quote(component.id), saved.tasks.size(),
                       component.tasks, *why);
  }

  /// Bolts may come between, but its state stems from each component with state that was before it.
  std::optional<std::string> lost_feeder(const Component& bolt, const SavedComponent& saved) const {
    const std::vector<std::string> before = inputs_of(saved);
    for (const size_t input : bolt.inputs) {
      const Edge& edge = plan_.edges[input];
      if (edge.input >= before.size()) continue;
      const std::set<const Component*> now = feeders_of(edge);
      for (const std::string& id : saved_feeders_of(before[edge.input])) {
        if (!planned_.contains(id) || !has_state(checkpoint_.components.at(id)) ||
            now.contains(planned_.at(id)))
          continue;
        return fmt::format(
            "input {} of {} no longer comes from {}, where inputs go by the order of \"streams\"",
            edge.input + 1, quote(bolt.id), quote(id));
      }
    }
    return std::nullopt;
  }

  const Checkpoint& checkpoint_;
  const Plan& plan_;
  const std::set<std::string>& resets_;
  /// By saved id, without timekeepers.
  std::map<std::string, const Component*> planned_;
};

}  // namespace

size_t count_ended(const SavedComponent& saved) {
  return static_cast<size_t>(std::ranges::count_if(saved.tasks, [](const SavedTask& task) {
    StateReader state = task.reader();
    return state.flag();
  }));
}

std::optional<Obstacle> obstacle_to_resuming(const Checkpoint& checkpoint, const Plan& plan, bool simulated,
                                             const std::set<std::string>& resets) try {
  if (simulated == checkpoint.simulated) {
    std::optional<Obstacle> obstacle = Fitting(checkpoint, plan, resets).obstacle();
    // It may repeat words that were saved.
    if (obstacle) obstacle->reason = repair_utf8(obstacle->reason);
    return obstacle;
  }
  return Obstacle{simulated ? "it is of a real run, not a simulation"
                            : "it is of a simulation, not a real run"};
} catch (const DamagedBytes& error) {
  return Obstacle{error.what()};
}

void fit_checkpoint(Checkpoint& checkpoint, const Plan& plan, const std::set<std::string>& resets) {
  const Fitting fitting(checkpoint, plan, resets);
  std::vector<std::string> dropped;
  for (const auto& [id, saved] : checkpoint.components) {
    if (!fitting.keeps(id)) dropped.push_back(id);
  }
  for (const std::string& id : dropped) checkpoint.components.erase(id);
}

bool has_only_offsets(const Checkpoint& checkpoint, const Plan& plan) {
  return std::ranges::all_of(checkpoint.components, [&](const auto& entry) {
    const std::optional<size_t> position = plan.position_of(entry.first);
    return !has_state(entry.second) || (position && plan.components[*position].as_spout.lease);
  });
}

}  // namespace storm
