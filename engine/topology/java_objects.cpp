#include "engine/topology/java_objects.h"

#include <fmt/core.h>

#include <cctype>

#include "engine/base/collect.h"
#include "engine/base/text.h"

namespace storm {

std::vector<std::string> with_object_keys(std::vector<std::string> keys) {
  keys.insert(keys.end(),
              {"className", "constructorArgs", "factory", "factoryArgs", "properties", "configMethods"});
  return keys;
}

std::vector<JavaObject> JavaObjectReader::components(std::span<const Node> entries) {
  constexpr std::string_view kWhat = "an entry of \"components\"";
  std::vector<std::pair<std::string, const Node*>> named;
  for (const Node& entry : entries) {
    const Node* id = read_.map(entry, kWhat, with_object_keys({"id"})) ? name(entry, kWhat, "id") : nullptr;
    if (id == nullptr) continue;
    if (!components_.emplace(id->text, nullptr).second)
      diagnostics_->error(id->place,
                          fmt::format("the id {} is already used in \"components\"", quote(id->text)));
    ids_.push_back(id->text);
    named.emplace_back(id->text, &entry);
  }
  auto complete = components_;
  std::vector<JavaObject> objects;
  for (const auto& [id, entry] : named) {
    std::optional<JavaObject> one = object(*entry, kWhat);
    if (one) complete[id] = std::make_shared<const JavaObject>(objects.emplace_back(std::move(*one)));
  }
  components_ = std::move(complete);
  return objects;
}

std::optional<JavaObject> JavaObjectReader::object(const Node& map, std::string_view what) const {
  const Node* class_name = name(map, what, "className");
  const bool by_factory = map.find("factory") != nullptr;
  JavaObject object{
      .written = map,
      .make = {Node::empty(Node::Shape::Null, class_name != nullptr ? class_name->place : map.place),
               arguments(map, by_factory ? "factoryArgs" : "constructorArgs")}};
  if (const Node* factory = by_factory ? name(map, what, "factory") : nullptr) object.make.name = *factory;
  if (const Node* unused = map.find(by_factory ? "constructorArgs" : "factoryArgs")) {
    diagnostics_->error(unused->place, by_factory ? R"(with a "factory", the arguments go in "factoryArgs")"
                                                  : R"("factoryArgs" needs a "factory")");
  }
  for (const Node& property : read_.optional_list(map, "properties")) {
    if (auto call = setter(property)) object.calls.push_back(std::move(*call));
  }
  for (const Node& method : read_.optional_list(map, "configMethods")) {
    if (!read_.map(method, "a config method", {"name", "args"})) continue;
    if (const Node* called = name(method, "a config method", "name"))
      object.calls.push_back({*called, arguments(method, "args")});
  }
  if (class_name == nullptr) return std::nullopt;
  object.class_name = *class_name;
  return object;
}

const Node* JavaObjectReader::name(const Node& map, std::string_view what, std::string_view key) const {
  const Node* node = read_.required(map, what, key);
  return node != nullptr && read_.text(*node, quote(key)) ? node : nullptr;
}

std::vector<JavaArgument> JavaObjectReader::arguments(const Node& map, std::string_view key) const {
  return collect(read_.optional_list(map, key), std::bind_front(&JavaObjectReader::argument, this));
}

JavaArgument JavaObjectReader::argument(const Node& written) const {
  JavaArgument argument{written};
  const Node* ref = written.find("ref");
  const Node* ids = ref != nullptr ? ref : written.find("reflist");
  if (ids == nullptr || written.keys.size() > 1) return argument;
  argument.dangling = ref != nullptr ? !read_.text(*ref, "\"ref\"") : !read_.texts(*ids, "\"reflist\"");
  if (argument.dangling) return argument;
  for (const Node& id : ids->one_or_many()) {
    const auto found = components_.find(id.text);
    if (found == components_.end()) {
      diagnostics_->error(id.place, fmt::format("there is no {} in \"components\"", quote(id.text)),
                          suggest(id.text, ids_));
      argument.dangling = true;
    } else if (ref != nullptr) {
      argument.object = found->second;
    }
  }
  return argument;
}

std::optional<JavaCall> JavaObjectReader::setter(const Node& property) const {
  if (!read_.map(property, "a property", {"name", "value", "ref", "reflist"})) return std::nullopt;
  const Node* named = name(property, "a property", "name");
  if (named == nullptr) return std::nullopt;
  if (property.keys.size() != 2) {
    diagnostics_->error(property.place, R"(a property needs either "value" or "ref")");
    return std::nullopt;
  }
  const size_t given = property.keys[0].text == "name" ? 1 : 0;
  Node value = property.items[given];
  if (property.keys[given].text != "value") {
    value = Node::empty(Node::Shape::Map, value.place);
    value.set(property.keys[given], property.items[given]);
  }
  std::string method = "set" + named->text;
  if (!named->text.empty())
    method[3] = static_cast<char>(std::toupper(static_cast<unsigned char>(method[3])));
  return JavaCall{Node::scalar(method, named->place), {argument(value)}};
}

}  // namespace storm
