#include <fmt/core.h>

#include "cli/commands/commands.h"
#include "cli/invocation/load.h"
#include "cli/invocation/saved_state.h"
#include "cli/views/console.h"
#include "cli/views/log.h"
#include "engine/base/text.h"
#include "engine/plan/planner.h"
#include "engine/runtime/checkpoint/fitting.h"
#include "engine/runtime/final_rows.h"
#include "engine/runtime/task/task.h"
#include "operators/kit/formats/row_format.h"
#include "operators/kit/formats/table_layout.h"

namespace storm {
namespace {

int64_t saved_bytes(const SavedComponent& saved) {
  uint64_t bytes = 0;
  for (const SavedTask& task : saved.tasks) {
    bytes += task.bytes.size();
    for (const std::shared_ptr<const Blob>& blob : task.blobs) bytes += blob->size();
  }
  return static_cast<int64_t>(bytes);
}

std::string position_of(const Component& component, const SavedComponent& saved, uint64_t version) {
  std::vector<StateReader> states;
  bool ended = true;
  for (const SavedTask& task : saved.tasks) {
    states.push_back(task.reader({version, states.size(), saved.tasks.size()}));
    ended = SavedProgress::read(states.back(), component.is_spout()).ended && ended;
  }
  std::vector<std::string> parts;
  if (component.as_spout.positions) parts = component.as_spout.positions(states);
  if (saved.output)
    parts.push_back(fmt::format("{}: {}", component.destination.path, count_of(saved.output->bytes, "byte")));
  if (ended) parts.emplace_back("ended");
  return repair_utf8(join(parts, "; "));
}

void list_components(const Plan& plan, const Checkpoint& checkpoint, Format format) {
  const std::vector<Field> fields = {{"component", FieldType::Text},
                                     {"type", FieldType::Text},
                                     {"tasks", FieldType::Int},
                                     {"bytes", FieldType::Int},
                                     {"position", FieldType::Text}};
  const RowFormat rows(format, collect(fields, [](const Field& field) { return PrintedField{field}; }),
                       false);
  std::string lines;
  for (const Component& component : plan.components) {
    const auto saved = checkpoint.components.find(component.id);
    if (component.hidden || saved == checkpoint.components.end()) continue;
    const std::string position = position_of(component, saved->second, checkpoint.version);
    const std::vector<Value> row = {Value::of_text(component.id), Value::of_text(component.spec->name),
                                    Value::of_int(std::ssize(saved->second.tasks)),
                                    Value::of_int(saved_bytes(saved->second)), Value::of_text(position)};
    rows.append(lines, collect(row, [](const Value& value) { return &value; }), 0);
  }
  print(format == Format::Table ? TableLayout().align(rows.header(), lines) : rows.header() + lines);
}

void print_final_rows(const StateArguments& arguments, const Topology& topology, Plan plan,
                      Checkpoint checkpoint, const Registry& registry) {
  const std::string& id = *arguments.id;
  const std::optional<size_t> position = plan.position_of(id);
  if (!position)
    throw UsageError(fmt::format("there is no component {}; {}", quote(id), suggest(id, plan.ids())));
  const Component& component = plan.components[*position];
  if (component.is_spout())
    throw UsageError(
        fmt::format("{} is a spout, and holds no rows; without an ID, its position is listed", quote(id)));
  if (component.is_sink() && !component.prints())
    throw UsageError(fmt::format("the {} {} emits nothing; name the component before it",
                                 component.spec->name, quote(id)));
  const bool simulated = checkpoint.simulated;
  keep_only_final_rows(*position, plan, checkpoint, topology, registry);
  run_locally(plan, {.format = arguments.format, .saves_state = true},
              {.log = log_entry, .simulate = simulated}, {.resume_from = std::move(checkpoint)});
}

}  // namespace

int state_command(const StateArguments& arguments, const Registry& registry) {
  if (!arguments.id && arguments.format == Format::Lines)
    throw UsageError("the list has several fields, so --format cannot be lines");
  refuse_data_as_topology(arguments.topology.path, {});
  std::optional<Checkpoint> checkpoint = StateFolder::peek(arguments.folder, warn_of_folder);
  if (!checkpoint)
    throw RunError(fmt::format("{} has no checkpoint; a run saves one there with --state", arguments.folder));

  Diagnostics diagnostics;
  std::optional<Topology> topology = load_with_classes(arguments.topology, registry, diagnostics);
  if (topology) {
    topology->dry_run = DryRun::Everything;
    adopt_tasks(*topology, *checkpoint, {}, diagnostics);
  }
  std::optional<Plan> plan = topology ? make_plan(*topology, registry, diagnostics) : std::nullopt;
  if (!plan) {
    print_error(diagnostics.render());
    return kExitBadUsage;
  }
  if (const std::optional<Obstacle> obstacle =
          obstacle_to_resuming(*checkpoint, *plan, checkpoint->simulated))
    throw UsageError(
        fmt::format("the checkpoint in {} is not of this topology: {}", arguments.folder, obstacle->reason));
  fit_checkpoint(*checkpoint, *plan);
  if (arguments.id) {
    print_final_rows(arguments, *topology, std::move(*plan), std::move(*checkpoint), registry);
  } else {
    if (!arguments.format)
      print(fmt::format("The checkpoint of {}\n\n", format_time(to_milliseconds(checkpoint->time))));
    list_components(*plan, *checkpoint, arguments.format.value_or(Format::Table));
  }
  return kExitDone;
}

}  // namespace storm
