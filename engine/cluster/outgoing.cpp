#include "engine/cluster/outgoing.h"

#include <algorithm>
#include <functional>

#include "engine/cluster/recovery.h"
#include "engine/cluster/wire.h"
#include "engine/runtime/progress/frontier.h"

namespace storm::cluster {

Outgoing::Outgoing(Environment& environment, const TaskMap& task_map, size_t storm_task, Worker& worker,
                   Trees& trees)
    : environment_(environment),
      task_map_(task_map),
      component_(environment.plan.components[task_map.component_at(storm_task).component]),
      worker_(worker),
      trees_(trees),
      feeds_child_(feeds_child(environment.plan, task_map.component_at(storm_task).component)),
      races_windows_(races_windows(environment.plan, component_)),
      probes_(task_map.component_at(storm_task).component, std::bind_front(&Outgoing::send_probe, this),
              [this] { repeat(); }) {
  const Plan& plan = environment.plan;
  const Sent nothing{{.life = static_cast<uint64_t>(environment.clock.epoch().count())}};
  for (const auto [component, task] : task_map.tasks_in(storm_task)) {
    for (const size_t edge : plan.components[component].all_outputs()) {
      const Component& receiver = plan.components[plan.edges[edge].to];
      const bool is_here = &task_map.component_of(plan.edges[edge].to) == &task_map.component_at(storm_task);
      for (size_t index = 0; !is_here && index < receiver.tasks; ++index)
        channels_[{edge, task, index}] = nothing;
    }
  }
}

void Outgoing::send(TaskAddress sender, const Envelope& envelope) {
  const Plan& plan = environment_.plan;
  const Message& message = envelope.message;
  const std::vector<size_t> outputs = plan.components[sender.component].all_outputs();
  const size_t edge = *std::ranges::find_if(outputs, [&](size_t output) {
    return plan.edges[output].to == envelope.component &&
           channel_of(plan, output, sender.task) == message.channel;
  });
  const Channel channel{edge, sender.task, envelope.task};
  if (!feeds_child_ || message.trees.empty()) return send(channel, message);
  for (const Message& piece : trees_.split(message)) send(channel, piece);
}

void Outgoing::send(const Channel& channel, const Message& message) {
  Sent& sent = channels_.at(channel);
  ByteWriter body;
  if (message.marker) {
    body.put_int((environment_.clock.epoch() + message.sent).count());
    put_marker(body, *message.marker);
    sent.marker = body.bytes();
  } else {
    const bool is_irreplaceable = races_windows_ || !trees_.tracks_all(message.rows);
    sent.stamp.irreplaceable += is_irreplaceable ? 1 : 0;
    body.put_flag(is_irreplaceable);
    body.put_flag(message.remote);
    put_rows(body, message.rows, environment_);
  }
  const bool was_full = is_full(channel, sent);
  const size_t weight = (component_.is_spout() ? weight_from_spout : weight_from_bolt)(body.bytes().size());
  sent.stamp.weight += weight;
  const PayloadKind kind = message.marker ? PayloadKind::Marker : PayloadKind::Rows;
  const std::string payload = Heading{channel, sent.stamp}.begin(kind).take() + body.bytes();
  if (component_.is_spout()) {
    sent.credited = sent.stamp.weight;
    pending_[++last_message_] = {weight, message.trees};
    pending_weight_ += weight;
    emit(channel, {.message = last_message_}, payload);
  } else {
    full_channels_ += !was_full && is_full(channel, sent) ? 1 : 0;
    emit(channel, {.anchors = trees_.anchors_of(message)}, payload);
    trees_.release(message.trees);
  }
}

void Outgoing::emit(const Channel& channel, const Worker::Ties& ties, std::string_view payload) {
  const Edge& edge = environment_.plan.edges[channel.edge];
  worker_.emit(task_map_.storm_task_of({edge.to, channel.receiver}), task_map_.stream_of(edge), ties,
               payload);
}

void Outgoing::repeat() {
  for (const auto& [channel, sent] : channels_) {
    ByteWriter out = Heading{channel, sent.stamp}.begin(PayloadKind::Repeat);
    out.put_flag(sent.credited < sent.stamp.weight);
    emit(channel, {}, out.take() + sent.marker);
  }
}

bool Outgoing::is_full(const Channel& channel, const Sent& sent) const {
  const Plan& plan = environment_.plan;
  return sent.stamp.weight - sent.credited >=
         channel_window(plan.components[plan.edges[channel.edge].from].tasks);
}

void Outgoing::take_credit(const Heading& credit) {
  Sent& sent = channels_.at(credit.channel);
  if (credit.stamp.life != sent.stamp.life) return;
  const bool was_full = is_full(credit.channel, sent);
  sent.credited = std::max(sent.credited, credit.stamp.weight);
  full_channels_ -= was_full && !is_full(credit.channel, sent) ? 1 : 0;
}

Coroutine Outgoing::until_credited() {
  std::vector<std::pair<const Sent*, uint64_t>> owed;
  for (const auto& [channel, sent] : channels_) {
    if (sent.credited < sent.stamp.weight) owed.emplace_back(&sent, sent.stamp.weight);
  }
  if (!owed.empty()) repeat();
  for (const auto& [sent, weight] : owed) {
    while (sent->credited < weight) co_await Pause::yield();
  }
}

uint64_t Outgoing::send_probe(size_t storm_task, std::string_view payload) {
  worker_.emit(storm_task, kProbeStream, {.message = ++last_message_}, payload);
  return last_message_;
}

void Outgoing::take_outcome(uint64_t message, bool failed) {
  auto entry = pending_.extract(message);
  if (entry.empty()) return probes_.take_outcome(message, failed);
  Pending& pending = entry.mapped();
  pending_weight_ -= pending.weight;
  trees_.release(pending.trees, failed);
  if (failed && !pending.trees.empty() && !feeds_child_) {
    environment_.say(Severity::Warning, component_.id, "replay",
                     "tuples have timed out on the cluster and are replayed, so some may count twice");
  }
}

}  // namespace storm::cluster
