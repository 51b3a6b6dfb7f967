#include "operators/kit/state/state_memory.h"

#include "engine/base/scratch_folder.h"

namespace storm {

OptionSpec memory_option() {
  return {.name = "memory",
          .type = OptionType::Size,
          .help =
              "What all its tasks together hold before they go to disk; by default its share of half the "
              "machine's memory.",
          .may_change = true};
}

std::optional<size_t> plan_memory(const Planning& planning) {
  return planning.options().has("memory") ? std::optional(planning.options().size("memory")) : std::nullopt;
}

size_t task_memory(std::optional<size_t> planned, Context& context) {
  return (planned ? *planned : context.setup().memory_share()) / context.task_count();
}

StateFiles::StateFiles(const Context& context)
    : spilled(make_spill_file(temporary_folder(), context.component_id())),
      logged(make_spill_file(context.settings().state_folder.value_or(temporary_folder()),
                             context.component_id(),
                             {"write a checkpoint", "the same command goes on from the last good one"})) {}

}  // namespace storm
