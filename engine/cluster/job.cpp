#include "engine/cluster/job.h"

#include <algorithm>

#include "engine/cluster/recovery.h"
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

void track_all_spouts(Topology& topology) {
  for (ComponentDef& def : topology.components) {
    if (def.is_spout)
      def.options.set(Node::scalar("reliable", def.id.place), Node::scalar("true", def.id.place));
  }
}

}  // namespace

std::string Job::bytes() const {
  ByteWriter out;
  out.put_bytes(topology.name);
  out.put_bytes(topology.text);
  out.put_int(duration ? duration->count() : -1);
  out.put_count(settings.format ? static_cast<size_t>(*settings.format) + 1 : 0);
  put_optional(out, settings.encoding);
  out.put_flag(settings.skip_bad_records);
  out.put_count(settings.seed);
  for (const auto& [reader, paths] : settings.inputs) {
    for (const InputPath& input : paths) {
      out.put_bytes(reader);
      out.put_bytes(input.path);
      put_optional(out, input.glob_from);
    }
  }
  return out.take();
}

Job Job::read(std::string_view bytes) {
  ByteReader in(bytes);
  Job job{{std::string(in.bytes()), std::string(in.bytes())}};
  if (const int64_t ticks = in.integer(); ticks >= 0) job.duration = Duration(ticks);
  RunSettings& settings = job.settings;
  if (const size_t format = in.index(format_names().size() + 1))
    settings.format = static_cast<Format>(format - 1);
  settings.encoding = take_optional(in);
  settings.skip_bad_records = in.flag();
  settings.seed = in.count();
  while (!in.empty()) {
    std::vector<InputPath>& paths = settings.inputs[std::string(in.bytes())];
    paths.push_back({std::string(in.bytes()), take_optional(in)});
  }
  return job;
}

Plan Job::plan(const Registry& registry) const {
  Diagnostics diagnostics;
  const std::optional<Node> document = Substitution({}, diagnostics).parse(topology);
  std::optional<Topology> read = document ? read_topology(*document, diagnostics) : std::nullopt;
  std::optional<Plan> made = read ? make_plan(*read, registry, diagnostics) : std::nullopt;
  if (read && made && is_stateless(*made)) {
    track_all_spouts(*read);
    made = make_plan(*read, registry, diagnostics);
  }
  if (!made) {
    const auto mistake = std::ranges::find(diagnostics.all(), Severity::Error, &Diagnostic::severity);
    throw RunError(topology.name + ": " + mistake->message);
  }
  for (size_t index = 0; index < made->components.size(); ++index) {
    // Only the cluster can fail such a spout's tuples, which is no fault of theirs.
    if (made->components[index].is_spout() && !feeds_child(*made, index))
      made->components[index].most_replays = SIZE_MAX;
  }
  // Markers are repeated to all tasks of a receiver.
  for (Edge& edge : made->edges) edge.is_paired = false;
  return std::move(*made);
}

}  // namespace storm::cluster
