#include "engine/plan/java_classes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/base/text.h"

namespace storm {
namespace {

std::string_view section_of(JavaUse use) {
  constexpr std::array kSections = {"spouts",     "bolts",       "customClass",
                                    "components", "workerHooks", "topologySource"};
  return kSections[static_cast<size_t>(use)];
}

void refuse(const JavaObject& object, JavaUse use, const Registry& registry, Diagnostics& diagnostics) {
  const Node& name = object.class_name;
  const auto advice = std::ranges::find_if(registry.java_advice(), [&](const JavaAdvice& each) {
    return each.use == use && name.text.find(each.name_part) != std::string::npos;
  });
  // Packages are long and alike, so only the names inside them tell a slip from another class.
  std::string hint;
  for (const JavaClass& known : registry.java_classes()) {
    const std::string own = known.name.substr(known.name.rfind('.') + 1);
    const bool same_package = name.text.starts_with(known.name.substr(0, known.name.size() - own.size()));
    const bool near = own == object.short_name() ||
                      (same_package && suggest(object.short_name(), std::array{own}).ends_with('?'));
    if (known.use == use && near) hint = fmt::format("did you mean {}?", known.name);
  }
  diagnostics.error(name.place,
                    fmt::format("the Java class {} cannot run here{}{}", name.text,
                                advice == registry.java_advice().end() ? "" : "; " + advice->advice,
                                use == JavaUse::Hook ? "" : "; or name its jar with --classpath"),
                    hint);
}

bool check_call(const JavaObject& object, const JavaCall& call, const std::vector<JavaMethod>& methods,
                std::string_view kind, Diagnostics& diagnostics) {
  const auto method = std::ranges::find(methods, call.name.text, &JavaMethod::name);
  if (method == methods.end()) {
    std::vector<std::string> names;
    for (const JavaMethod& known : methods) {
      if (!known.name.empty()) names.push_back(known.name);
    }
    diagnostics.error(call.name.place,
                      fmt::format("{} has no {} {} here", object.short_name(), kind, quote(call.name.text)),
                      suggest(call.name.text, names));
    return false;
  }
  if (call.args.size() < method->least_args || call.args.size() > method->most_args) {
    std::string wanted = count_of(method->least_args, "argument");
    if (method->most_args == SIZE_MAX) {
      wanted.insert(0, "at least ");
    } else if (method->most_args > method->least_args) {
      wanted = fmt::format("{} to {}", method->least_args, count_of(method->most_args, "argument"));
    }
    diagnostics.error(call.name.place, fmt::format("{} takes {}, not {}",
                                                   method->name.empty() ? object.short_name() : method->name,
                                                   wanted, call.args.size()));
    return false;
  }
  return std::ranges::none_of(call.args, &JavaArgument::dangling);
}

void translate(ComponentDef& def, const JavaObject& object, const Registry& registry,
               Diagnostics& diagnostics) {
  const JavaClass* known =
      check_class(object, def.is_spout ? JavaUse::Spout : JavaUse::Bolt, registry, diagnostics);
  if (known == nullptr) return;
  std::optional<JavaComponent> component =
      known->component != nullptr ? known->component(object, diagnostics) : JavaComponent();
  if (!component) return;
  def.type = Node::scalar(known->type, object.class_name.place);
  def.field_names = known->fields;
  if (!def.tick) def.tick = component->tick;
  // What is written in `options`, or by --set, wins.
  const Node& options = component->options;
  for (size_t i = 0; i < options.keys.size(); ++i) {
    if (def.options.find(options.keys[i].text) == nullptr) def.options.set(options.keys[i], options.items[i]);
  }
}

}  // namespace

const JavaClass* check_class(const JavaObject& object, JavaUse use, const Registry& registry,
                             Diagnostics& diagnostics) {
  const auto known = std::ranges::find(registry.java_classes(), object.class_name.text, &JavaClass::name);
  if (known == registry.java_classes().end()) {
    refuse(object, use, registry, diagnostics);
    return nullptr;
  }
  if (known->use != use) {
    diagnostics.error(object.class_name.place,
                      fmt::format(R"({} belongs under "{}", not "{}")", object.short_name(),
                                  section_of(known->use), section_of(use)));
    return nullptr;
  }
  bool fits = check_call(object, object.make, known->makers, "factory", diagnostics);
  for (const JavaCall& call : object.calls)
    fits = check_call(object, call, known->methods, "method", diagnostics) && fits;
  return fits ? &*known : nullptr;
}

Topology with_operators_for_classes(Topology topology, const Registry& registry, Diagnostics& diagnostics) {
  for (const JavaObject& object : topology.java_arguments)
    check_class(object, JavaUse::Argument, registry, diagnostics);
  for (const JavaObject& hook : topology.java_hooks) check_class(hook, JavaUse::Hook, registry, diagnostics);
  if (topology.java_source && topology.class_path.entries.empty())
    refuse(*topology.java_source, JavaUse::Source, registry, diagnostics);
  for (ComponentDef& def : topology.components) {
    if (def.java) translate(def, *def.java, registry, diagnostics);
  }
  return topology;
}

}  // namespace storm
