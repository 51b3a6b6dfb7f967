#include "engine/advice/changes.h"

#include <fmt/core.h>

#include "engine/base/text.h"

namespace storm {
namespace {

/// A value that changes cannot keep its placeholder.
std::string in_place_of(const Node* value) {
  if (value == nullptr || !value->unresolved) return "";
  return fmt::format(" (in place of {})", printable(*value->unresolved));
}

std::string describe_resizing(const Stage& stage, const Deployment::Size& now, const Deployment::Size& then) {
  const Node& entry = stage.def->written;
  const Node* num_tasks = entry.find("numTasks");
  std::string text = stage.name();
  if (then.executors == now.executors) {
    text += " stays at " + count_of(then.executors, "executor");
  } else {
    text += fmt::format(" from {} to {}{}", now.executors, count_of(then.executors, "executor"),
                        in_place_of(entry.find("parallelism")));
  }
  if (!changes_num_tasks(stage, then))
    return then.tasks == then.executors ? text : text + fmt::format(" over its {} tasks", then.tasks);
  if (num_tasks == nullptr) return text + fmt::format(", with numTasks set to {}", then.tasks);
  return text +
         fmt::format(", with numTasks from {} to {}{}", num_tasks->text, then.tasks, in_place_of(num_tasks));
}

}  // namespace

std::string describe_changes(const Workload& workload, const Deployment& deployment) {
  const Deployment before = deployment_of(workload);
  if (deployment == before) return "Nothing is to be changed.";
  std::vector<std::string> changes;
  for (size_t i = 0; i < deployment.sizes.size(); ++i) {
    if (deployment.sizes[i] != before.sizes[i])
      changes.push_back(describe_resizing(workload.stages[i], before.sizes[i], deployment.sizes[i]));
  }
  for (size_t i = 0; i < deployment.routes.size(); ++i) {
    const Flow& flow = workload.flows[i];
    const StreamDef& def = workload.topology->streams[flow.def];
    std::string ends =
        fmt::format(" from {} to {}", workload.stages[flow.from].name(), workload.stages[flow.to].name());
    if (def.grouping.stream) ends += " on the stream " + quote(def.grouping.stream->as_written());
    const Deployment::Route& route = deployment.routes[i];
    if (route.grouping != before.routes[i].grouping) {
      changes.push_back(name_of(route.grouping) + ends +
                        in_place_of(def.grouping.type ? &*def.grouping.type : nullptr));
    }
    if (route.combine != before.routes[i].combine)
      changes.push_back("combine" + ends + in_place_of(def.written.find("combine")));
  }
  return fmt::format("The changes: {}.", join(changes, "; "));
}

}  // namespace storm
