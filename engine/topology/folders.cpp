#include "engine/topology/folders.h"

#include <filesystem>

#include "engine/topology/substitution.h"

namespace storm {
namespace {

namespace fs = std::filesystem;

std::string source_of(const Node& path) {
  return path.unresolved ? *path.unresolved : escape_placeholders(path.text);
}

template <typename Test>
void prefix_folders(Node& document, const Node& way, Test applies) {
  for (const char* section : {"spouts", "bolts"}) {
    Node* components = document.find(section);
    if (components == nullptr) continue;
    for (Node& component : components->items) {
      const Node* own = component.find("folder");
      if (!component.is_map() || (own != nullptr && !own->is_scalar()) || !applies(component)) continue;
      Node folder = own != nullptr ? join_paths(way, *own) : way;
      folder.place = component.place;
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

Node join_paths(const Node& first, const Node& second) {
  if (first.text.empty() || fs::path(second.text).is_absolute()) return second;
  Node path = Node::scalar(fs::path(first.text) / second.text, second.place);
  if (first.unresolved || second.unresolved)
    path.unresolved = std::make_shared<const std::string>(source_of(first) + "/" + source_of(second));
  return path;
}

Node folder_of_file(const Node& file) {
  const fs::path path = file.text;
  Node folder = Node::scalar(path.parent_path(), file.place);
  if (!file.unresolved || folder.text.empty()) return folder;
  const std::string_view written = *file.unresolved;
  const std::string name = "/" + path.filename().string();
  if (written.ends_with(name)) {
    folder.unresolved = std::make_shared<const std::string>(written.substr(0, written.size() - name.size()));
  } else if (!written.starts_with(folder.text + "/")) {
    folder.unresolved = std::make_shared<const std::string>(*file.unresolved + "/..");
  }
  return folder;
}

std::string usable_folder(const std::string& folder) {
  fs::path usable;
  for (const fs::path& part : fs::path(folder)) {
    std::error_code ignored;
    usable = part == ".." && fs::is_regular_file(usable, ignored) ? usable.parent_path() : usable / part;
  }
  return usable;
}

void lead_into_folder(Node& document, const Node& way) {
  if (!way.text.empty()) prefix_folders(document, way, [](const Node& /*component*/) { return true; });
}

void move_document(Node& document, const std::string& from, const std::string& to) {
  const fs::path way_back =
      fs::proximate(fs::absolute(fs::path(from) / "."), fs::absolute(fs::path(to) / "."));
  if (way_back != ".") prefix_folders(document, Node::scalar(way_back, {}), may_have_paths);
}

}  // namespace storm
