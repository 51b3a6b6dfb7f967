#include "engine/topology/folders.h"

#include <filesystem>

namespace storm {
namespace {

namespace fs = std::filesystem;

template <typename Test>
void prefix_folders(Node& document, const fs::path& way, Test applies) {
  for (const char* section : {"spouts", "bolts"}) {
    Node* components = document.find(section);
    if (components == nullptr) continue;
    for (Node& component : components->items) {
      const Node* own = component.find("folder");
      if (!component.is_map() || (own != nullptr && !own->is_scalar()) || !applies(component)) continue;
      Node folder = Node::scalar(own != nullptr ? way / own->text : way, component.place);
      folder.quoted = true;
      component.set(Node::scalar("folder", component.place), std::move(folder));
    }
  }
}

bool may_have_paths(const Node& component) {
  const Node* options = component.find("options");
  const auto has = [&](const char* name) { return options != nullptr && options->find(name) != nullptr; };
  return has("path") || has("paths") || has("command") || has("properties") ||
         component.find("className") != nullptr;
}

}  // namespace

void lead_into_folder(Node& document, const std::string& way) {
  if (!way.empty()) prefix_folders(document, way, [](const Node& /*component*/) { return true; });
}

void move_document(Node& document, const std::string& from, const std::string& to) {
  const fs::path way_back =
      fs::proximate(fs::absolute(fs::path(from) / "."), fs::absolute(fs::path(to) / "."));
  if (way_back != ".") prefix_folders(document, way_back, may_have_paths);
}

}  // namespace storm
