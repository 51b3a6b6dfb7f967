#include "cli/invocation/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "cli/invocation/saved_state.h"
#include "cli/views/console.h"
#include "cli/views/log.h"
#include "engine/base/errors.h"
#include "engine/base/shell_word.h"
#include "engine/base/text.h"
#include "engine/plan/java_loading.h"
#include "engine/plan/planner.h"
#include "engine/topology/loader.h"
#include "operators/kit/files/binary_formats.h"
#include "operators/kit/files/converters.h"

namespace storm {
namespace {

bool has_yaml_name(const std::string& path) {
  return ascii_lower(path).ends_with(".yaml") || ascii_lower(path).ends_with(".yml");
}

/// Records have keys such as `name` too, so those do not count.
bool has_topology_key(std::string_view text) {
  for (const std::string_view key : {"spouts", "bolts", "streams", "includes", "topologySource"}) {
    for (size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
      const size_t behind = text.find_first_not_of("\"' ", at + key.size());
      if (behind != std::string_view::npos && text[behind] == ':') return true;
    }
  }
  return false;
}

/// As much as a topology may have. Empty for a pipe, which can be read only once, and for a file that has no
/// name to be mistaken, as the inline topology of a test.
std::string beginning_of(const std::string& path) {
  std::string text;
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent) || std::filesystem::hard_link_count(path, absent) == 0)
    return text;
  std::ifstream file(path, std::ios::binary);
  std::array<char, 16 * kKiB> block{};
  while (file && text.size() < 8 * kMiB)
    text.append(block.data(), static_cast<size_t>(file.read(block.data(), block.size()).gcount()));
  return text;
}

}  // namespace

void refuse_data_as_topology(const std::string& path, const std::vector<std::string>& files) {
  const std::string text = beginning_of(path);
  const std::optional<BinaryFormat> format = BinaryFormat::of(text);
  if (!format && (text.empty() || has_yaml_name(path) || has_topology_key(text))) return;
  const auto topology = std::ranges::find_if(files, has_yaml_name);
  std::string command = "storm-run " + (topology == files.end() ? "TOPOLOGY.yaml" : shell_word(*topology));
  if (format && !is_compressed(path)) {
    command = format->command_for(path) + " | " + command;
  } else {
    command += " " + shell_word(path);
    for (auto file = files.begin(); file != files.end(); ++file) {
      if (file != topology) command += " " + shell_word(*file);
    }
  }
  throw UsageError(printable(fmt::format(
      "{} is {}, not a topology, which is YAML with spouts, bolts and streams; name that first, as in `{}`",
      path, format ? format->name : "a data file", command)));
}

std::optional<Topology> load_with_classes(const DocumentSource& source, const Registry& registry,
                                          Diagnostics& diagnostics) {
  std::optional<Topology> topology = load_topology(source, diagnostics);
  if (topology)
    load_classes(*topology, find_class_path(source.class_paths, source.working_folder), registry,
                 diagnostics);
  return topology;
}

CheckedTopology check_topology(const DocumentSource& source, const Registry& registry,
                               const SavedState* state) {
  CheckedTopology checked;
  checked.topology = load_with_classes(source, registry, checked.diagnostics);
  if (!checked.topology) return checked;
  if (state != nullptr) state->adopt_tasks(*checked.topology, checked.diagnostics);
  checked.plan = make_plan(*checked.topology, registry, checked.diagnostics);
  return checked;
}

std::optional<LoadedTopology> load_checked(const DocumentSource& source, const Registry& registry,
                                           const SavedState* state) {
  CheckedTopology checked = check_topology(source, registry, state);
  print_error(log_text(checked.diagnostics));
  if (!checked.topology || !checked.plan) return std::nullopt;
  return LoadedTopology{&registry, std::move(*checked.topology), std::move(*checked.plan)};
}

}  // namespace storm
