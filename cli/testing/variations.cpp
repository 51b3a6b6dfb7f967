#include "cli/testing/variations.h"

#include <fmt/core.h>

#include <array>

#include "cli/invocation/load.h"

namespace storm {
namespace {

struct Setting {
  size_t batch_size;
  size_t queue_bound;
  size_t executors;
  size_t tasks;
};

constexpr std::array<Setting, 3> kSettings = {{{1, 1, 1, 1}, {3, 4, 3, 3}, {64, 256, 2, 7}}};

/// What a case's arguments say about its topology, each as `--name value` or `--name=value`.
DocumentSource source_of(const std::string& path, const std::string& folder,
                         const std::vector<std::string>& args) {
  DocumentSource source{.path = path, .working_folder = folder};
  for (size_t i = 0; i < args.size(); ++i) {
    const size_t equals = args[i].find('=');
    const std::string name = args[i].substr(0, equals);
    if (name != "--set" && name != "--properties" && name != "--filter" && name != "--classpath") continue;
    if (equals == std::string::npos && ++i == args.size()) break;
    (name == "--set"         ? source.overrides
     : name == "--classpath" ? source.class_paths
                             : source.properties)
        .push_back(equals == std::string::npos ? args[i] : args[i].substr(equals + 1));
  }
  return source;
}

CheckedTopology check_with(DocumentSource source, const std::vector<std::string>& sets,
                           const Registry& registry) {
  source.overrides.insert(source.overrides.end(), sets.begin(), sets.end());
  return check_topology(source, registry);
}

bool is_flawless(const CheckedTopology& checked) {
  return checked.plan && checked.diagnostics.count(Severity::Warning) == 0;
}

bool may_vary(const Plan& plan, size_t index) {
  const Component& component = plan.components[index];
  if (component.traits().depends_on != DependsOn::Nothing) return false;
  bool spread = false;
  for (const size_t input : component.inputs) {
    const Edge& edge = plan.edges[input];
    const GroupingType type = edge.grouping.type;
    if (!edge.signals && (type == GroupingType::All || edge.grouping.is_script())) {
      return false;
    }
    spread = spread || (!edge.signals && type != GroupingType::Global);
  }
  if (const auto& keying = component.keying();
      keying && keying->top && spread && !plan.feeds_only_rankers(component)) {
    return false;
  }
  const auto is_affected = [&](const Component& later) {
    // Each task of a spout is a source of its own, and order and lateness go by the source.
    return later.traits().depends_on_order() ||
           (component.is_spout() && (later.as_bolt.needs_order || !later.timing_sources.empty()));
  };
  return plan.find_downstream(index, is_affected) == nullptr;
}

}  // namespace

Variations variations_of(const std::string& topology_path, const std::string& folder,
                         const std::vector<std::string>& args, const Registry& registry) {
  const DocumentSource source = source_of(topology_path, folder, args);
  const CheckedTopology original = check_topology(source, registry);
  if (!original.plan) return {.dropped = {"anything, since the topology is invalid"}};
  Variations variations;
  if (!is_flawless(original)) variations.dropped.insert("any parallelism, since the topology has a warning");
  for (const Setting& setting : kSettings) {
    std::vector<std::string>& sets = variations.settings.emplace_back();
    sets.push_back(fmt::format("config.storm-run.batch.size={}", setting.batch_size));
    sets.push_back(fmt::format("config.topology.executor.receive.buffer.size={}", setting.queue_bound));
    for (size_t i = 0; is_flawless(original) && i < original.plan->components.size(); ++i) {
      const Component& component = original.plan->components[i];
      if (component.hidden) continue;
      const auto drop = [&](std::string_view cause) {
        variations.dropped.insert(fmt::format("the parallelism of {}, since {}", quote(component.id), cause));
      };
      if (!may_vary(*original.plan, i)) {
        drop("the results rightly depend on it");
        continue;
      }
      sets.push_back(fmt::format("{}.parallelism={}", component.id, setting.executors));
      sets.push_back(fmt::format("{}.numTasks={}", component.id, setting.tasks));
      if (is_flawless(check_with(source, sets, registry))) continue;
      sets.resize(sets.size() - 2);
      drop("check objects to another");
    }
  }
  return variations;
}

}  // namespace storm
