#include "engine/stats/status.h"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>

#include "engine/base/text.h"

namespace storm {
namespace {

using StatusJson = nlohmann::ordered_json;

template <typename T>
StatusJson or_null(const std::optional<T>& value) {
  return value ? StatusJson(*value) : StatusJson();
}

StatusJson status_of(const ComponentStatus& component, const RunStatus& run, Instant now) {
  StatusJson json = {{"type", component.type}, {component.is_spout ? "lag" : "queued", component.waiting}};
  if (component.event_time) {
    json["event_time"] = format_time(*component.event_time);
    json["event_time_lag_s"] =
        static_cast<double>(to_milliseconds(run.epoch + now) - *component.event_time) / 1000;
  }
  if (component.slowest_source) json["slowest_source"] = *component.slowest_source;
  if (component.outage) {
    json["broker"] = {{"state", "down"},
                      {"for_s", to_seconds(now - component.outage->since)},
                      {"cause", component.outage->cause}};
  } else if (component.has_broker) {
    json["broker"] = {{"state", run.phase >= RunStatus::Phase::Running ? "up" : "unknown"}};
  }
  return json;
}

}  // namespace

RunStatus::RunStatus(const Plan& plan) : topology(plan.name) {
  for (const Component& component : plan.components) {
    if (component.hidden) continue;
    components.push_back(
        {component.id, component.spec->name, component.is_spout(), component.traits().has_broker});
  }
}

std::optional<std::string> RunStatus::problem(Instant now) const {
  const auto age = [&](Instant since) {
    return format_duration(std::chrono::floor<std::chrono::seconds>(now - since));
  };
  for (const ComponentStatus& component : components) {
    if (!component.outage || now - component.outage->since < kHealthPatience) continue;
    return fmt::format("{} has had no broker for {}: {}", quote(component.id), age(component.outage->since),
                       component.outage->cause);
  }
  if (unconfirmed_since && now - *unconfirmed_since >= kHealthPatience)
    return fmt::format("a checkpoint has been under way for {}", age(*unconfirmed_since));
  return std::nullopt;
}

std::string RunStatus::json(Instant now) const {
  constexpr std::array kPhases = {"starting", "standing-by", "running", "stopping"};
  const std::optional<std::string> trouble = problem(now);
  StatusJson json = {
      {"topology", topology},
      {"state", kPhases.at(static_cast<size_t>(phase))},
      {"healthy", !trouble},
      {"problem", or_null(trouble)},
      {"elapsed_s", phase >= Phase::Running ? to_seconds(now) : 0},
      {"checkpoint_age_s", confirmed_at ? StatusJson(to_seconds(now - *confirmed_at)) : StatusJson()}};
  for (const ComponentStatus& component : components)
    json["components"][component.id] = status_of(component, *this, now);
  return json.dump(1, ' ', false, StatusJson::error_handler_t::replace) + "\n";
}

}  // namespace storm
