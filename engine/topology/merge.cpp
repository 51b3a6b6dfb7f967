#include "engine/topology/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/base/text.h"
#include "engine/config/node_reader.h"
#include "engine/topology/topology.h"

namespace storm {
namespace {

/// What makes two entries of a section the same one. Empty for a faulty entry, which is reported later.
using Identity = std::vector<std::string>;

Identity id_of(const Node& entry) {
  const Node* id = entry.find("id");
  return id != nullptr ? Identity{id->text} : Identity();
}

Identity ends_of(const Node& stream) {
  const Node* from = stream.find("from");
  const Node* to = stream.find("to");
  if (from == nullptr || to == nullptr) return {};
  const Node* grouping = stream.find("grouping");
  const Node* name = grouping != nullptr ? grouping->find("streamId") : nullptr;
  return {from->text, to->text, name != nullptr ? name->text : "default"};
}

bool are_equal(const Node& one, const Node& other) {
  return one.text == other.text && std::ranges::equal(one.keys, other.keys, are_equal) &&
         std::ranges::equal(one.items, other.items, are_equal);
}

/// Appends the entries that are new, and calls `clash` with the present and the included one of the others.
/// One that the included list itself repeats is appended too, so that the repeat is reported.
template <typename Clash>
void merge_entries(Node& list, Node included, Identity (*identify)(const Node&), Clash clash) {
  std::map<Identity, size_t> present;
  for (size_t i = 0; i < list.items.size(); ++i) present.emplace(identify(list.items[i]), i);
  present.erase(Identity());
  for (Node& entry : included.items) {
    if (const auto same = present.extract(identify(entry))) {
      clash(list.items[same.mapped()], entry);
    } else {
      list.items.push_back(std::move(entry));
    }
  }
}

void merge_config(Node& config, Node included, bool overrides) {
  std::map<std::string, size_t> present;
  for (size_t i = 0; i < config.keys.size(); ++i) present.emplace(config.keys[i].text, i);
  for (size_t i = 0; i < included.keys.size(); ++i) {
    const auto same = present.find(included.keys[i].text);
    if (same == present.end()) {
      config.keys.push_back(std::move(included.keys[i]));
      config.items.push_back(std::move(included.items[i]));
    } else if (overrides) {
      config.items[same->second] = std::move(included.items[i]);
    }
  }
}

void merge_section(const Node& key, Node& present, Node included, bool overrides, Diagnostics& diagnostics) {
  const NodeReader read(diagnostics);
  if (key.text == "name") {
    if (overrides) present = std::move(included);
  } else if (key.text == "config") {
    if (read.map(included, "\"config\"") && present.is_map())
      merge_config(present, std::move(included), overrides);
  } else if (read.list(included, quote(key.text)).empty() || !present.is_list()) {
    return;
  } else if (key.text == "streams") {
    merge_entries(present, std::move(included), ends_of, [&](Node& old, Node& entry) {
      if (!are_equal(old, entry)) {
        diagnostics.note(old.place, fmt::format("the stream at {}:{} replaces this one",
                                                entry.place.source->name, entry.place.line()));
      }
      old = std::move(entry);
    });
  } else {
    merge_entries(present, std::move(included), id_of, [&](Node& old, Node& entry) {
      if (overrides) old = std::move(entry);
    });
  }
}

}  // namespace

void merge_document(Node& document, Node included, bool overrides, Diagnostics& diagnostics) {
  if (included.is_null() || !NodeReader(diagnostics).map(included, "an included topology", topology_keys()))
    return;
  for (size_t i = 0; i < included.keys.size(); ++i) {
    const Node& key = included.keys[i];
    Node& section = included.items[i];
    Node* present = document.find(key.text);
    if (section.is_null() || std::ranges::count(topology_keys(), key.text) == 0) continue;
    if (key.text == "workerHooks" || key.text == "topologySource") {
      diagnostics.note(key.place, fmt::format("{} has no effect in an included file", quote(key.text)));
    } else if (present == nullptr || present->is_null()) {
      document.set(key, std::move(section));
    } else {
      merge_section(key, *present, std::move(section), overrides, diagnostics);
    }
  }
}

}  // namespace storm
