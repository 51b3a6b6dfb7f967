#include "engine/advice/traffic.h"

namespace storm {
namespace {

/// Positions in the stream as its sender emits it, which `feed` carries.
std::vector<size_t> key_fields(const Plan& plan, const Edge& edge, const Edge& feed) {
  std::vector<size_t> fields;
  const BoltPlan& receiver = plan.components[edge.to].as_bolt;
  if (edge.grouping.type == GroupingType::Fields || edge.grouping.type == GroupingType::PartialKey) {
    for (const size_t field : edge.grouping.fields) {
      const std::string& name = plan.stream_of(edge).schema.fields[field].name;
      if (const auto position = plan.stream_of(feed).schema.find(name)) fields.push_back(*position);
    }
  } else if (receiver.combiner && receiver.keying && !edge.signals) {
    for (const FieldRef& field : receiver.keying->key) fields.push_back(field.positions[edge.input]);
  }
  return fields;
}

}  // namespace

Traffic::Traffic(const Plan& plan) : taps_(plan.components.size()) {
  for (const Edge& edge : plan.edges) {
    taps_[edge.to].resize(std::max(taps_[edge.to].size(), edge.input + 1));
  }
  for (const Edge& edge : plan.edges) {
    // The errors of a bolt's combiners come by edges of their own, but as the same input.
    if (!plan.components[edge.to].hidden && !plan.is_about_time(edge) &&
        !taps_[edge.to][edge.input].delivered)
      add_stream(plan, edge);
  }
}

void Traffic::add_stream(const Plan& plan, const Edge& edge) {
  const Edge& feed = plan.feed_of(edge);
  taps_[feed.to][feed.input].sent = taps_[edge.to][edge.input].delivered = streams_.size();
  Stream& stream = streams_.emplace_back(Stream{&edge});
  stream.by_task.resize(plan.components[edge.to].tasks);
  std::vector<size_t> fields = key_fields(plan, edge, feed);
  stream.key_width = fields.size();
  if (!fields.empty()) stream.keys.emplace(std::move(fields));
}

void Traffic::see(const Envelope& envelope) {
  const Message& message = envelope.message;
  const Tap& tap = taps_[envelope.component][message.input];
  if (tap.delivered) streams_[*tap.delivered].by_task[envelope.task] += message.rows.size;
  if (!tap.sent) return;
  Stream& stream = streams_[*tap.sent];
  stream.sent += message.rows.size;
  if (stream.keys) stream.keys->add(Rows(message.rows, message.input));
}

}  // namespace storm
