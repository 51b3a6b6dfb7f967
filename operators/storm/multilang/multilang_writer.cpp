#include <fmt/core.h>

#include "engine/config/node_json.h"
#include "operators/storm/multilang/multilang.h"

namespace storm::multilang {
namespace {

using Json = nlohmann::ordered_json;

std::string framed(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\nend\n";
}

Json seconds_of(Duration period) {
  using namespace std::chrono_literals;
  return period % 1s == Duration() ? Json(period / 1s) : Json(to_seconds(period));
}

Json conf_of(const Introduction& introduction) {
  const TopologyContext& topology_context = introduction.topology_context;
  Json conf = {{"topology.name", topology_context.topology},
               {"topology.debug", false},
               {"topology.message.timeout.secs", seconds_of(topology_context.message_timeout)},
               {"topology.subprocess.timeout.secs", seconds_of(topology_context.subprocess_timeout)}};
  for (const Node* layer : {&topology_context.config, &introduction.config}) {
    if (layer->is_map()) conf.update(json_of(*layer));
  }
  if (topology_context.tick) conf["topology.tick.tuple.freq.secs"] = seconds_of(*topology_context.tick);
  return conf;
}

/// By the names of Storm's own types, among which partial-key is a custom grouping.
Json grouping_of(const TopologyContext::Link& link) {
  if (link.grouping == "fields" || link.grouping == "global")
    return {{"type", "FIELDS"}, {"fields", link.grouping_fields}};
  if (link.grouping == "custom" || link.grouping == "partial-key") return {{"type", "CUSTOM_SERIALIZED"}};
  std::string type = link.grouping;
  for (char& c : type) c = c == '-' ? '_' : static_cast<char>(c - 'a' + 'A');
  return {{"type", type}};
}

Json context_of(const Introduction& introduction) {
  const TopologyContext& topology_context = introduction.topology_context;
  Json context = {{"taskid", topology_context.tasks.at(introduction.component).first +
                                 static_cast<TaskId>(introduction.task_index)},
                  {"componentid", introduction.component},
                  {"streams", Json::array()}};
  for (const char* key : {"task->component", "stream->outputfields", "stream->target->grouping",
                          "source->stream->grouping", "source->stream->fields"}) {
    context[key] = Json::object();
  }
  for (const auto& [id, tasks] : topology_context.tasks) {
    for (TaskId task = tasks.first; tasks.contains(task); ++task)
      context["task->component"][std::to_string(task)] = id;
  }
  for (const StreamSpec& stream : introduction.streams) {
    context["streams"].push_back(stream.name);
    context["stream->outputfields"][stream.name] = stream.schema.names();
  }
  for (const TopologyContext::Link& link : topology_context.outputs)
    context["stream->target->grouping"][link.stream][link.other] = grouping_of(link);
  for (const TopologyContext::Link& link : topology_context.inputs) {
    context["source->stream->grouping"][link.other][link.stream] = grouping_of(link);
    context["source->stream->fields"][link.other][link.stream] = link.fields;
  }
  return context;
}

std::string tuple_message(const std::string& id, const Json& component, std::string_view stream, TaskId task,
                          std::string_view values) {
  return fmt::format("{{\"id\":\"{}\",\"comp\":{},\"stream\":{},\"task\":{},\"tuple\":{}}}\nend\n", id,
                     component.dump(), Json(stream).dump(), task, values);
}

}  // namespace

std::string handshake(const Introduction& introduction) {
  return framed({{"conf", conf_of(introduction)},
                 {"pidDir", introduction.pid_folder},
                 {"context", context_of(introduction)}});
}

std::string tuple(uint64_t number, const TopologyContext::Link& input, TaskId sender,
                  std::string_view values) {
  return tuple_message(std::to_string(number), input.other, input.stream, sender, values);
}

std::string tick(Duration period) {
  return tuple_message("-1", "__system", "__tick", -1, Json::array({seconds_of(period)}).dump());
}

std::string heartbeat() {
  return tuple_message("-2", nullptr, "__heartbeat", -1, "[]");
}

std::string task_ids(std::span<const TaskId> tasks) {
  return framed(Json(std::vector(tasks.begin(), tasks.end())));
}

std::string command(std::string_view name, std::string_view id) {
  return fmt::format("{{\"command\":\"{}\",\"id\":{}}}\nend\n", name, id);
}

}  // namespace storm::multilang
