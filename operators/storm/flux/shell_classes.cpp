#include "engine/api/registry.h"

namespace storm {
namespace {

constexpr std::string_view kTickKey = "topology.tick.tuple.freq.secs";

/// Sets an entry of an option that is a map.
void set_entry(JavaComponent& component, const std::string& option, const Node& key, const Node& value) {
  if (component.options.find(option) == nullptr)
    component.set(option, Node::empty(Node::Shape::Map, key.place));
  component.options.find(option)->set(key, value);
}

/// Whether the arguments of the call are right.
bool apply(const JavaCall& call, JavaComponent& shell, Diagnostics& diagnostics) {
  const NodeReader read(diagnostics);
  const std::string& method = call.name.text;
  const Node& first = call.args.front().written;
  const Node& last = call.args.back().written;
  if (call.args.size() == 2 && !read.text(first, "the first argument of " + method)) return false;
  if (call.args.back().object) {
    diagnostics.error(last.place, method + " takes no ref here", "write the value itself");
    return false;
  }
  if (method == "setDefaultStream" || (method == "setNamedStream" && first.text == kDefaultStream)) {
    shell.set("fields", last);
  } else if (method == "setNamedStream") {
    set_entry(shell, "streams", first, last);
  } else if (method == "setEnv") {
    shell.set("env", last);
  } else if (method == "addComponentConfig") {
    set_entry(shell, "config", first, last);
  } else if (read.flag(last, "the argument of " + method) == false) {
    diagnostics.note(call.name.place,
                     "changeChildCWD has no effect: a child starts in its topology's folder");
  }
  return true;
}

std::optional<JavaComponent> shell_component(const JavaObject& object, Diagnostics& diagnostics) {
  JavaComponent shell;
  shell.set("command", object.make.args.front().written);
  if (object.make.args.size() > 1) shell.set("fields", object.make.args[1].written);
  bool sound = true;
  for (const JavaCall& call : object.calls) sound = apply(call, shell, diagnostics) && sound;
  return sound ? std::optional(std::move(shell)) : std::nullopt;
}

std::optional<JavaComponent> shell_bolt(const JavaObject& object, Diagnostics& diagnostics) {
  std::optional<JavaComponent> bolt = shell_component(object, diagnostics);
  const Node* config = bolt ? bolt->options.find("config") : nullptr;
  const Node* tick = config != nullptr ? config->find(kTickKey) : nullptr;
  if (!bolt || tick == nullptr) return bolt;
  if (const auto seconds = NodeReader(diagnostics).integer(*tick, kTickKey, 1, INT32_MAX))
    bolt->tick = std::chrono::seconds(*seconds);
  return bolt;
}

}  // namespace

/// Flux's wrappers of multilang components.
JavaPackage shell_classes() {
  const std::vector<JavaMethod> makers = {{"", 1, 2}};
  const std::vector<JavaMethod> methods = {{"setDefaultStream", 1},
                                           {"setNamedStream", 2},
                                           {"addComponentConfig", 2},
                                           {"setEnv", 1},
                                           {"changeChildCWD", 1}};
  return {.classes = {
              {.name = "org.apache.storm.flux.wrappers.spouts.FluxShellSpout",
               .use = JavaUse::Spout,
               .makers = makers,
               .methods = methods,
               .type = "shell-spout",
               .component = shell_component},
              {.name = "org.apache.storm.flux.wrappers.bolts.FluxShellBolt",
               .makers = makers,
               .methods = methods,
               .type = "shell",
               .component = shell_bolt},
          }};
}

}  // namespace storm
