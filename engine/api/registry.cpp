#include "engine/api/registry.h"

#include <algorithm>

namespace storm {

std::vector<OptionSpec> spout_options() {
  return {
      {.name = "stream", .help = "The stream to emit on.", .fallback = "default", .may_change = true},
      {.name = "after",
       .help = "Start after this duration, or once the tuples of the spout with this id are all processed.",
       .may_change = true},
      {.name = "reliable",
       .type = OptionType::Flag,
       .help = "Track each tuple and replay it if it fails, as topology.max.spout.pending also does.",
       .may_change = true},
      {.name = "max-replays",
       .type = OptionType::Integer,
       .help = "A tracked tuple that fails more often than this is a bad record.",
       .fallback = "3",
       .may_change = true}};
}

void Registry::add(OperatorSpec spec) {
  if (spec.role() == Role::Spout) std::ranges::move(spout_options(), std::back_inserter(spec.options));
  operators_.push_back(std::move(spec));
}

void Registry::add(const JavaPackage& package) {
  java_.classes.insert(java_.classes.end(), package.classes.begin(), package.classes.end());
  java_.advice.insert(java_.advice.end(), package.advice.begin(), package.advice.end());
}

const OperatorSpec* Registry::find_operator(std::string_view name) const {
  const auto found = std::ranges::find(operators_, name, &OperatorSpec::name);
  return found == operators_.end() ? nullptr : &*found;
}

const GroupingSpec* Registry::find_grouping(std::string_view name) const {
  const auto found = std::ranges::find(groupings_, name, &GroupingSpec::name);
  return found == groupings_.end() ? nullptr : &*found;
}

}  // namespace storm
