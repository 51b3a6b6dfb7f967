#include "engine/topology/chain.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace storm {
namespace {

std::vector<Node*> listed_under(std::string_view key, Node& document) {
  std::vector<Node*> components;
  if (Node* section = document.find(key); section != nullptr && section->is_list()) {
    for (Node& component : section->items) components.push_back(&component);
  }
  return components;
}

void name_by_types(const std::vector<Node*>& components) {
  std::set<std::string> taken;
  for (const Node* component : components) {
    if (const Node* id = component->find("id")) taken.insert(id->text);
  }
  std::map<std::string, size_t> numbers;
  for (Node* component : components) {
    const Node* type = component->find("type");
    if (type == nullptr || !type->is_scalar() || component->find("id") != nullptr) continue;
    Node id = Node::scalar(type->text, type->place);
    size_t& number = numbers.try_emplace(type->text, 1).first->second;
    while (!taken.insert(id.text).second) id.text = fmt::format("{}-{}", type->text, ++number);
    component->keys.insert(component->keys.begin(), Node::scalar("id", id.place));
    component->items.insert(component->items.begin(), std::move(id));
  }
}

}  // namespace

void complete_chain(Node& document) {
  std::vector<Node*> components = listed_under("spouts", document);
  const size_t spouts = components.size();
  for (Node* bolt : listed_under("bolts", document)) components.push_back(bolt);
  name_by_types(components);
  if (spouts != 1 || components.size() == 1 || document.find("streams") != nullptr ||
      document.find("topologySource") != nullptr)
    return;

  Node streams = Node::empty(Node::Shape::List, document.place);
  for (size_t i = 1; i < components.size(); ++i) {
    const Node* from = components[i - 1]->find("id");
    const Node* to = components[i]->find("id");
    if (from == nullptr || to == nullptr) continue;
    Node& stream = streams.items.emplace_back(Node::empty(Node::Shape::Map, to->place));
    stream.set(Node::scalar("from", from->place), *from);
    stream.set(Node::scalar("to", to->place), *to);
  }
  document.set(Node::scalar("streams", document.place), std::move(streams));
}

}  // namespace storm
