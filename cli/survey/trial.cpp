#include "cli/survey/trial.h"

#include "cli/invocation/load.h"
#include "cli/testing/memory_file.h"
#include "engine/base/text.h"
#include "engine/plan/inputs.h"
#include "engine/runtime/local_run.h"
#include "operators/kit/formats/whole_records.h"

namespace storm {
namespace {

/// For a reader that finds only bad records, and so emits nothing by which to count.
constexpr Duration kLongestTrial = std::chrono::seconds(2);

void survey_rows(const Rows& rows, const Schema& schema, Trial& trial) {
  std::optional<WholeRecords> records = typed_records_of(schema);
  std::vector<const Value*> columns;
  rows.point_at_columns(columns);
  for (size_t row = 0; row < rows.size() && trial.records < Trial::kMostRecords; ++row, ++trial.records) {
    if (records) trial.fields.add_all(records->as_map(columns, row));
    for (size_t i = 0; !records && i < schema.size(); ++i)
      trial.fields.add(schema.fields[i].name, columns[i][row], schema.fields[i].type);
  }
}

}  // namespace

Trial Trial::run(const std::string& yaml, const std::string& path, const Registry& registry) {
  const MemoryFile file(yaml);
  const CheckedTopology checked = check_topology({.path = file.path()}, registry);
  if (!checked.plan) throw UsageError(checked.diagnostics.all().front().message);
  const Plan& plan = *checked.plan;
  const size_t last = plan.components.size() - 2;

  Trial trial;
  const Event has_enough;
  size_t read = 0;
  LocalOptions options{.duration = kLongestTrial, .stop_fd = has_enough.fd()};
  options.write_stdout = [](int /*fd*/, std::string_view /*rows*/) { return true; };
  options.log = [&](const LogEntry& entry) {
    std::string_view message = entry.message;
    if (take_prefix(message, "skipping ") && !trial.complaint) trial.complaint = message;
  };
  options.tap = [&](size_t component, size_t stream, const Rows& rows, Instant /*now*/) {
    read += component == 0 ? rows.size() : 0;
    if (read >= kMostRecords) has_enough.raise();
    if (component == last && stream == 0)
      survey_rows(rows, plan.components[last].streams().front().schema, trial);
  };
  try {
    const RunStats stats = run_locally(
        plan,
        {.inputs = assign_inputs(plan, {}, {&path, 1}), .format = Format::Json, .skip_bad_records = true},
        options);
    trial.good = stats.components[last].total().emitted;
    for (const ComponentStats& component : stats.components) trial.bad += component.total().skipped;
  } catch (const RunError& error) {
    trial.complaint = error.what();
    trial.failed = true;
  }
  return trial;
}

}  // namespace storm
