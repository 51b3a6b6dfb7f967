#include <map>

#include "engine/api/registry.h"

namespace storm {
namespace {

constexpr const char* kCount = "org.apache.storm.topology.base.BaseWindowedBolt$Count";
constexpr const char* kDuration = "org.apache.storm.topology.base.BaseWindowedBolt$Duration";

/// Of a Duration's factory, and of the TimeUnit that its constructor takes.
const std::map<std::string, std::string>& units() {
  static const std::map<std::string, std::string> kUnits = {
      {"of", "ms"},           {"seconds", "s"}, {"minutes", "m"}, {"hours", "h"}, {"days", "d"},
      {"MILLISECONDS", "ms"}, {"SECONDS", "s"}, {"MINUTES", "m"}, {"HOURS", "h"}, {"DAYS", "d"}};
  return kUnits;
}

/// A Count or a Duration as the operator's options write it.
std::optional<Node> extent_of(const JavaArgument& argument, Diagnostics& diagnostics) {
  const JavaObject* object = object_in(argument, {kCount, kDuration}, diagnostics);
  if (object == nullptr || object->make.args.empty()) return std::nullopt;
  const JavaCall& make = object->make;
  const NodeReader read(diagnostics);
  const Node& amount = make.args.front().written;
  const std::optional<int64_t> number = read.integer(amount, "the extent of a window", 1, INT32_MAX);
  if (!number) return std::nullopt;
  if (object->class_name.text == kCount) return Node::scalar(std::to_string(*number), amount.place);
  const Node& unit = make.args.size() > 1 ? make.args[1].written : make.name;
  if (const auto found = units().find(unit.text); found != units().end())
    return Node::scalar(std::to_string(*number) + found->second, amount.place);
  if (make.args.size() > 1) read.expected(unit, "the unit", "MILLISECONDS, SECONDS, MINUTES, HOURS or DAYS");
  return std::nullopt;
}

std::optional<JavaComponent> window_bolt(const JavaObject& object, Diagnostics& diagnostics) {
  if (object.calls.empty()) {
    diagnostics.error(object.class_name.place, object.short_name() + " needs a window",
                      R"(call withWindow or withTumblingWindow in "configMethods")");
    return std::nullopt;
  }
  JavaComponent bolt;
  for (const JavaCall& call : object.calls) {
    const bool tumbles = call.name.text == "withTumblingWindow";
    const std::optional<Node> length = extent_of(call.args.front(), diagnostics);
    std::optional<Node> slide = tumbles ? length : Node::scalar("1", call.name.place);
    if (call.args.size() > 1) slide = extent_of(call.args[1], diagnostics);
    if (!length || !slide) return std::nullopt;
    bolt.set("length", *length);
    bolt.set("slide", *slide);
  }
  return bolt;
}

}  // namespace

JavaPackage window_classes() {
  return {.classes = {
              {.name = "org.apache.storm.flux.examples.TestWindowBolt",
               .methods = {{"withWindow", 1, 2}, {"withTumblingWindow", 1}},
               .type = "window-size",
               .component = window_bolt},
              {.name = kCount, .use = JavaUse::Argument, .makers = {{"", 1}, {"of", 1}}},
              {.name = kDuration,
               .use = JavaUse::Argument,
               .makers = {{"", 2}, {"of", 1}, {"seconds", 1}, {"minutes", 1}, {"hours", 1}, {"days", 1}}},
          }};
}

}  // namespace storm
