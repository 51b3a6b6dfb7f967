#include "engine/advice/production/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm {
namespace {

using Json = nlohmann::json;

constexpr double kMostCount = 1e19;

/// An object in a reply, and where it is.
struct ReplyPart {
  const Json* json;
  std::string place;

  [[noreturn]] void refuse(const std::string& mistake) const { throw UsageError(place + ": " + mistake); }
  bool has(const char* key) const { return json->contains(key) && !json->at(key).is_null(); }

  std::string text(const char* key) const {
    if (!has(key) || json->at(key).is_structured()) refuse(fmt::format("there is no {}", quote(key)));
    return json->at(key).is_string() ? json->at(key).get<std::string>() : json->at(key).dump();
  }

  /// Storm leaves out what it has not counted, and writes fractions as text, in the locale of its UI.
  double number(const char* key) const {
    if (!has(key)) return 0;
    std::string written = text(key);
    std::ranges::replace(written, ',', '.');
    double number = -1;
    const char* end = written.data() + written.size();
    if (std::from_chars(written.data(), end, number).ptr != end || !std::isfinite(number) || number < 0 ||
        number > kMostCount)
      refuse(fmt::format("{} is {}, which is no count or time", quote(key), quote(text(key))));
    return number;
  }

  size_t size(const char* key) const {
    if (number(key) > kMostMeasuredTasks) refuse(fmt::format("{} is more than 100,000", quote(key)));
    return std::max<size_t>(1, static_cast<size_t>(number(key)));
  }

  std::vector<ReplyPart> list(const char* key) const {
    std::vector<ReplyPart> parts;
    if (!has(key)) return parts;
    if (!json->at(key).is_array()) refuse(fmt::format("{} is no list", quote(key)));
    for (const Json& item : json->at(key))
      parts.push_back({&item, fmt::format("{}, {}[{}]", place, key, parts.size())});
    return parts;
  }

  /// Without the window of all time, which is a word.
  std::optional<double> window() const {
    return has("window") && has_only_letters_digits_and("", text("window")) && is_digit(text("window")[0])
               ? std::optional(number("window"))
               : std::nullopt;
  }
};

bool is_storms_own(const std::string& name) {
  return name.starts_with("__");
}

std::vector<Json> parse_replies(const SavedReplies& file) {
  std::vector<Json> replies;
  std::istringstream text(file.text);
  while (!(text >> std::ws).eof()) {
    const std::string_view before = std::string_view(file.text).substr(0, static_cast<size_t>(text.tellg()));
    Json json;
    try {
      text >> json;
    } catch (const Json::exception& error) {
      const auto* syntax = dynamic_cast<const Json::parse_error*>(&error);
      const std::string_view read =
          std::string_view(file.text).substr(0, before.size() + (syntax != nullptr ? syntax->byte - 1 : 0));
      throw UsageError(fmt::format("{}:{}: this is not JSON in UTF-8, as Storm's REST API gives it",
                                   printable(file.path), std::ranges::count(read, '\n') + 1));
    }
    if (json.is_array()) {
      std::ranges::move(json, std::back_inserter(replies));
    } else {
      replies.push_back(std::move(json));
    }
  }
  return replies;
}

ProductionFigures read_topology_reply(const ReplyPart& reply) {
  const double uptime = reply.number("uptimeSeconds");
  const std::optional<double> window = reply.window();
  ProductionFigures figures{
      .name = reply.text("name"),
      .seconds = uptime > 0 ? std::min(uptime, window.value_or(uptime)) : window.value_or(0),
      .is_since_start = !window};
  if (figures.seconds == 0)
    reply.refuse(R"(there is no "uptimeSeconds", so it shows no rate; ask Storm with ?window=600)");
  for (const bool is_spout : {true, false}) {
    for (const ReplyPart& part : reply.list(is_spout ? "spouts" : "bolts")) {
      const MeasuredComponent component{.id = part.text(is_spout ? "spoutId" : "boltId"),
                                        .is_spout = is_spout,
                                        .executors = part.size("executors"),
                                        .tasks = std::max(part.size("executors"), part.size("tasks")),
                                        .emitted = part.number("emitted") / figures.seconds,
                                        .executed = part.number("executed") / figures.seconds,
                                        .latency = part.number("executeLatency") / 1000,
                                        .capacity = part.number("capacity")};
      if (!is_storms_own(component.id)) figures.components.push_back(component);
    }
  }
  return figures;
}

/// Its id is its tasks, as in "[3-6]".
MeasuredComponent::Executor read_executor(const ReplyPart& part, double seconds) {
  std::istringstream id(part.text("id"));
  char open = 0;
  char dash = 0;
  uint32_t first = 0;
  uint32_t last = 0;
  if (!(id >> open >> first >> dash >> last) || last < first || last - first >= kMostMeasuredTasks)
    part.refuse(fmt::format("{} is no range of tasks, such as [3-6]", quote(part.text("id"))));
  const double executed = part.number("executed") / seconds;
  return {first, size_t{last - first} + 1, executed * part.number("executeLatency") / 1000, executed};
}

void add_component_reply(const ReplyPart& reply, double seconds, MeasuredComponent& component) {
  if (component.has_reply) reply.refuse(fmt::format("this is a second reply for {}", quote(component.id)));
  component.has_reply = true;
  // An executor counts from its own start, which after a rebalance is later than the topology's.
  double uptime = 0;
  for (const ReplyPart& part : reply.list("executorStats"))
    uptime = std::max(uptime, part.number("uptimeSeconds"));
  const double own_seconds = uptime > 0 ? std::min(uptime, seconds) : seconds;

  component.emitted = component.executed = 0;
  for (const ReplyPart& part : reply.list("inputStats")) {
    if (is_storms_own(part.text("component")) || is_storms_own(part.text("stream"))) continue;
    component.inputs.push_back(
        {part.text("component"), part.text("stream"), part.number("executed") / own_seconds});
    component.executed += component.inputs.back().executed;
  }
  for (const ReplyPart& part : reply.list("outputStats")) {
    if (is_storms_own(part.text("stream"))) continue;
    component.outputs.push_back({part.text("stream"), part.number("emitted") / own_seconds});
    component.emitted += component.outputs.back().emitted;
  }
  size_t tasks = 0;
  for (const ReplyPart& part : reply.list("executorStats"))
    tasks += component.by_executor.emplace_back(read_executor(part, own_seconds)).tasks;
  std::ranges::sort(component.by_executor, {}, &MeasuredComponent::Executor::first_task);
  // Some have not reported yet.
  if (tasks != component.tasks) component.by_executor.clear();
}

}  // namespace

double MeasuredComponent::emitted_on(const std::string& stream) const {
  const auto found = std::ranges::find(outputs, stream, &Output::stream);
  return found == outputs.end() ? 0 : found->emitted;
}

const MeasuredComponent* ProductionFigures::find(const std::string& id) const {
  const auto found = std::ranges::find(components, id, &MeasuredComponent::id);
  return found == components.end() ? nullptr : &*found;
}

ProductionFigures read_figures(std::span<const SavedReplies> files) {
  std::vector<std::vector<Json>> parsed;
  std::optional<ReplyPart> topology;
  std::vector<ReplyPart> components;
  for (const SavedReplies& file : files) {
    size_t number = 0;
    for (const Json& json : parsed.emplace_back(parse_replies(file))) {
      const ReplyPart reply{&json, fmt::format("{}, reply {}", printable(file.path), ++number)};
      if (reply.has("error")) reply.refuse("Storm has answered with an error: " + quote(reply.text("error")));
      if (reply.has("componentType")) {
        components.push_back(reply);
        continue;
      }
      if (!reply.has("bolts"))
        reply.refuse("this is not from /api/v1/topology/ID or /api/v1/topology/ID/component/NAME");
      if (topology) reply.refuse("this is a second reply for a whole topology");
      topology = reply;
    }
  }
  if (!topology)
    throw UsageError(
        "--from-storm needs the reply of /api/v1/topology/ID, and not only those for its components");

  ProductionFigures figures = read_topology_reply(*topology);
  for (const ReplyPart& reply : components) {
    const std::string id = reply.text("id");
    if (is_storms_own(id)) continue;
    const auto component = std::ranges::find(figures.components, id, &MeasuredComponent::id);
    const bool is_of_another =
        reply.has("topologyId") && topology->has("id") && reply.text("topologyId") != topology->text("id");
    if (component == figures.components.end() || is_of_another)
      reply.refuse(
          fmt::format("{} is a component of another topology than {}", quote(id), quote(figures.name)));
    if (reply.window() != topology->window())
      reply.refuse(R"(its "window" is not that of the topology's reply)");
    add_component_reply(reply, figures.seconds, *component);
  }
  return figures;
}

}  // namespace storm
