#include <array>
#include <nlohmann/json.hpp>

#include "engine/advice/advice.h"

namespace storm {
namespace {

using Json = nlohmann::ordered_json;

/// By Finding::Kind.
constexpr std::array kKinds = {"bottleneck", "hot-key", "local-overload", "too-few-tasks", "cpu-bound"};

Json part_json(const KeyPart& part) {
  if (part.kind == Kind::Null) return nullptr;
  if (part.kind == Kind::Text) return part.text;
  // JSON has no NaN or infinity.
  return Json::accept(part.text) ? Json::parse(part.text) : Json(part.text);
}

}  // namespace

std::string advice_json(const Advice& advice) {
  Json json = {{"version", 1},
               {"parallelism", Json::object()},
               {"numTasks", Json::object()},
               {"findings", Json::array()}};
  for (const auto& [id, executors, tasks] : advice.sizes) {
    json["parallelism"][id] = executors;
    json["numTasks"][id] = tasks;
  }
  for (const Finding& finding : advice.findings) {
    Json entry = {{"kind", kKinds.at(static_cast<size_t>(finding.kind))},
                  {"component", finding.component},
                  {"message", finding.message}};
    if (finding.hot) {
      for (const KeyPart& part : finding.hot->key) entry["key"].push_back(part_json(part));
      entry["share"] = finding.hot->share;
      entry["ceiling_per_s"] = finding.hot->ceiling;
    }
    json["findings"].push_back(std::move(entry));
  }
  return json.dump(1, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace storm
