#pragma once

#include "engine/plan/plan.h"
#include "engine/runtime/checkpoint/checkpoint.h"

// What may not differ between the run that saves a component's state and the one that resumes from it.

namespace storm {

/// The id under which a checkpoint has a component. Combiners, which hold nothing at a barrier, have none.
std::optional<std::string> saved_id(const Plan& plan, const Component& component);
/// Of a timekeeper's saved id: whether it keeps time for the bolt with this id, or else for any.
bool is_timekeeper_id(std::string_view id, std::optional<std::string_view> bolt = {});

/// What a component has to save besides the state that its traits promise.
struct Holdings {
  /// Its rows go to a file that a resumed run adds to.
  bool file = false;
  /// See Bolt::has_variables.
  bool variables = false;
};

Terms terms_of(const Plan& plan, const Component& component, Holdings holdings);

// What saved terms tell.
std::string type_of(const SavedComponent& saved);
/// Whether anything is lost with it. That goes for every spout.
bool has_state(const SavedComponent& saved);
bool has_variables(const SavedComponent& saved);
/// `sender.stream` for each input.
std::vector<std::string> inputs_of(const SavedComponent& saved);

/// The first term that makes a difference to its state and has changed, in words.
std::optional<std::string> changed_term(const Plan& plan, const Component& component,
                                        const SavedComponent& saved);

}  // namespace storm
