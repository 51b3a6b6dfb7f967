#include "engine/cluster/job.h"

#include <algorithm>
#include <filesystem>

#include "engine/cluster/protocol.h"
#include "engine/plan/java_loading.h"
#include "engine/plan/planner.h"
#include "engine/topology/loader.h"
#include "engine/topology/substitution.h"
#include "engine/tuple/bytes.h"

namespace storm::cluster {
namespace {

void put_optional(ByteWriter& out, const std::optional<std::string>& text) {
  out.put_flag(text.has_value());
  if (text) out.put_bytes(*text);
}

std::optional<std::string> take_optional(ByteReader& in) {
  return in.flag() ? std::optional(std::string(in.bytes())) : std::nullopt;
}

void put_settings(ByteWriter& out, const RunSettings& settings) {
  out.put_count(settings.format ? static_cast<size_t>(*settings.format) + 1 : 0);
  put_optional(out, settings.encoding);
  out.put_flag(settings.skip_bad_records);
  out.put_count(settings.seed);
  out.put_flag(settings.saves_only_to_recover);
  for (const auto& [reader, paths] : settings.inputs) {
    for (const InputPath& input : paths) {
      out.put_bytes(reader);
      out.put_bytes(input.path);
      put_optional(out, input.glob_from);
    }
  }
}

RunSettings take_settings(ByteReader& in, const std::filesystem::path& resources) {
  RunSettings settings{.saves_state = true};
  if (const size_t format = in.index(format_names().size() + 1))
    settings.format = static_cast<Format>(format - 1);
  settings.encoding = take_optional(in);
  settings.skip_bad_records = in.flag();
  settings.seed = in.count();
  settings.saves_only_to_recover = in.flag();
  while (!in.empty()) {
    std::vector<InputPath>& paths = settings.inputs[std::string(in.bytes())];
    InputPath& input = paths.emplace_back(InputPath{std::string(in.bytes()), take_optional(in)});
    std::string& start = input.glob_from ? *input.glob_from : input.path;
    start = resources / start;
  }
  return settings;
}

}  // namespace

std::string Job::bytes() const {
  ByteWriter out;
  out.put_bytes(topology.name);
  out.put_bytes(topology.text);
  out.put_int(duration ? duration->count() : -1);
  out.put_int(checkpoint_interval.count());
  out.put_flag(folder.has_value());
  if (folder) {
    out.put_bytes(folder->path);
    out.put_bytes(folder->identity);
  }
  out.put_count(resets.size());
  for (const std::string& id : resets) out.put_bytes(id);
  put_times(out, tasks);
  out.put_count(shipped_folders.size());
  for (const auto& [id, path] : shipped_folders) {
    out.put_bytes(id);
    out.put_bytes(path);
  }
  out.put_count(class_path.entries.size());
  for (const std::string& entry : class_path.entries) out.put_bytes(entry);
  out.put_bytes(class_path.parts_folder);
  out.put_bytes(class_path.answer);
  put_settings(out, settings);
  return out.take();
}

Job Job::read(std::string_view bytes, const std::string& resources) {
  ByteReader in(bytes);
  Job job{{std::string(in.bytes()), std::string(in.bytes())}};
  if (const int64_t ticks = in.integer(); ticks >= 0) job.duration = Duration(ticks);
  job.checkpoint_interval = Duration(in.integer());
  if (in.flag()) job.folder = {std::string(in.bytes()), std::string(in.bytes())};
  for (size_t left = in.count(); left > 0; --left) job.resets.emplace(in.bytes());
  job.tasks = take_times(in);
  for (size_t left = in.count(); left > 0; --left) {
    const std::string id(in.bytes());
    job.shipped_folders[id] = std::filesystem::path(resources) / in.bytes();
  }
  for (size_t left = in.count(); left > 0; --left)
    job.class_path.entries.push_back(std::filesystem::path(resources) / in.bytes());
  job.class_path.parts_folder = std::filesystem::path(resources) / in.bytes();
  job.class_path.answer = in.bytes();
  job.settings = take_settings(in, resources);
  return job;
}

Plan Job::plan(const Registry& registry) const {
  Diagnostics diagnostics;
  const std::optional<Node> document = Substitution({}, diagnostics).parse(topology);
  std::optional<Topology> read = document ? read_topology(*document, diagnostics) : std::nullopt;
  if (read) load_classes(*read, class_path, registry, diagnostics);
  for (ComponentDef& def : read ? std::span(read->components) : std::span<ComponentDef>()) {
    def.tasks = static_cast<size_t>(tasks.at(def.id.text));
    def.executors = std::min(def.executors, def.tasks);
    if (shipped_folders.contains(def.id.text)) def.folder = shipped_folders.at(def.id.text);
  }
  std::optional<Plan> made = read ? make_plan(*read, registry, diagnostics) : std::nullopt;
  if (made) return std::move(*made);
  const auto mistake = std::ranges::find(diagnostics.all(), Severity::Error, &Diagnostic::severity);
  throw RunError(topology.name + ": " + mistake->message);
}

}  // namespace storm::cluster
