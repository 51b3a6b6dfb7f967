#include "engine/topology/overrides.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/base/text.h"
#include "engine/topology/yaml.h"

namespace storm {
namespace {

constexpr std::string_view kConfig = "config.";

Node& map_under(Node& parent, const Node& key) {
  Node* child = parent.find(key.text);
  if (child != nullptr && child->is_map()) return *child;
  return parent.set(key, Node::empty(Node::Shape::Map, key.place));
}

/// How many lists and maps lie within each other.
size_t depth_of(const Node& node) {
  size_t inner = 0;
  for (const Node& item : node.items) inner = std::max(inner, depth_of(item));
  return node.is_list() || node.is_map() ? inner + 1 : 0;
}

/// The component whose id and a dot begin the path. Ids may hold dots themselves, so the longest wins.
Node* find_component(Node& document, std::string_view path, std::vector<std::string>& all_ids) {
  Node* found = nullptr;
  size_t longest = 0;
  for (const char* section : {"spouts", "bolts"}) {
    Node* components = document.find(section);
    if (components == nullptr) continue;
    for (Node& component : components->items) {
      const Node* id = component.find("id");
      if (id == nullptr) continue;
      all_ids.push_back(id->text);
      if (id->text.size() <= longest || !path.starts_with(id->text + ".")) continue;
      found = &component;
      longest = id->text.size();
    }
  }
  return found;
}

}  // namespace

void apply_override(Node& document, const std::string& assignment, Diagnostics& diagnostics) {
  const auto source = std::make_shared<const SourceText>(SourceText{"--set", assignment});
  const size_t equals = assignment.find('=');
  const std::string_view path = std::string_view(source->text).substr(0, equals);
  if (equals == std::string::npos || path.find('.') == std::string_view::npos) {
    diagnostics.error({source}, "expected ID.KEY=VALUE", "such as count.parallelism=4");
    return;
  }
  if (!is_utf8(path)) {
    diagnostics.error({source}, "this is not UTF-8 text");
    return;
  }
  std::optional<Node> value = parse_yaml(source, diagnostics, equals + 1);
  if (!value || !document.is_map()) return;
  // The document and its list of components lie around it.
  if (2 + static_cast<size_t>(std::ranges::count(path, '.')) + depth_of(*value) > kMostYamlDepth) {
    diagnostics.error({source}, fmt::format("nested deeper than the limit of {}", kMostYamlDepth));
    return;
  }
  const auto key = [&](size_t from, size_t to = std::string_view::npos) {
    return Node::scalar(std::string(path.substr(from, to - from)), {source, from});
  };

  std::vector<std::string> ids = {"config"};
  Node* map = find_component(document, path, ids);
  if (map != nullptr) {
    size_t from = map->find("id")->text.size() + 1;
    for (size_t dot = 0; (dot = path.find('.', from)) != std::string_view::npos; from = dot + 1) {
      map = &map_under(*map, key(from, dot));
    }
    map->set(key(from), std::move(*value));
  } else if (path.starts_with(kConfig)) {
    map_under(document, key(0, kConfig.size() - 1)).set(key(kConfig.size()), std::move(*value));
  } else {
    const std::string id = key(0, path.find('.')).text;
    diagnostics.error({source}, fmt::format("there is no component {}", quote(id)), suggest(id, ids));
  }
}

}  // namespace storm
