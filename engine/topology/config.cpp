#include "engine/topology/config.h"

#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/config/node_reader.h"

namespace storm {
namespace {

struct CountKey {
  std::string_view name;
  size_t Config::* member;
  int64_t most;
};

constexpr auto kCountKeys = std::to_array<CountKey>({
    {"topology.workers", &Config::workers, kMostTasks},
    {"topology.executor.receive.buffer.size", &Config::receive_buffer_size, int64_t{1} << 30},
    {"topology.tick.tuple.freq.secs", &Config::tick_seconds, int64_t{1} << 30},
    {"topology.max.spout.pending", &Config::max_spout_pending, INT64_MAX},
    {"topology.message.timeout.secs", &Config::message_timeout_seconds, int64_t{1} << 30},
    {"topology.subprocess.timeout.secs", &Config::subprocess_timeout_seconds, int64_t{1} << 30},
    {"storm-run.batch.size", &Config::batch_size, int64_t{1} << 20},
});

constexpr std::string_view kOwnPrefix = "storm-run.";

std::vector<std::string> own_keys() {
  std::vector<std::string> names;
  for (const CountKey& key : kCountKeys) {
    if (key.name.starts_with(kOwnPrefix)) names.emplace_back(key.name);
  }
  return names;
}

}  // namespace

Config read_config(const Node& section, Diagnostics& diagnostics) {
  const NodeReader read(diagnostics);
  Config config;
  if (section.is_null() || !read.map(section, "\"config\"")) return config;
  config.written = section;
  std::vector<std::string> idle_keys;
  Place first_idle;
  for (size_t i = 0; i < section.keys.size(); ++i) {
    const Node& key = section.keys[i];
    const auto* known = std::ranges::find(kCountKeys, key.text, &CountKey::name);
    if (known != kCountKeys.end()) {
      // In Storm's own files, null stands for "not set".
      if (section.items[i].is_null() && key.text.starts_with("topology.")) continue;
      const auto count = read.integer(section.items[i], key.text, 1, known->most);
      if (count) config.*known->member = static_cast<size_t>(*count);
    } else if (key.text.starts_with(kOwnPrefix)) {
      diagnostics.error(key.place, "unknown key " + quote(key.text), suggest(key.text, own_keys()));
    } else if (key.text == "topology.debug") {
      if (ascii_lower(section.items[i].text) != "true") continue;
      diagnostics.note(key.place,
                       "topology.debug logs no tuples here; it shows the debug logs and metrics of "
                       "multilang children");
    } else if (key.text.starts_with("topology.")) {
      if (idle_keys.empty()) first_idle = key.place;
      idle_keys.push_back(key.text);
    }
  }
  if (!idle_keys.empty())
    diagnostics.note(first_idle,
                     "these keys have no effect here: " + join(idle_keys) + "; submit passes them to Storm");
  return config;
}

}  // namespace storm
