#include "engine/cluster/incoming.h"

#include <fmt/core.h>

#include "engine/base/text.h"
#include "engine/cluster/credit.h"
#include "engine/cluster/wire.h"
#include "engine/runtime/progress/frontier.h"

namespace storm::cluster {

Incoming::Incoming(Environment& environment, const TaskMap& task_map, const Component& receiver,
                   Worker& worker)
    : environment_(environment), task_map_(task_map), receiver_(receiver), worker_(worker) {}

std::optional<Incoming::Arrival> Incoming::take(uint64_t tuple, PayloadKind kind, ByteReader& in) {
  const Heading heading = Heading::read(in);
  const auto& [channel, stamp] = heading;
  Heard& heard = channels_[channel];
  if (stamp.life < heard.stamp.life) return std::nullopt;
  if (stamp.life > heard.stamp.life) {
    if (heard.stamp.irreplaceable > 0 && !heard.ended) lost(channel);
    heard.stamp = {stamp.life};
    heard.credited = 0;
  }
  const bool is_repeat = kind == PayloadKind::Repeat;
  if (stamp.weight < heard.stamp.weight + (is_repeat ? 0 : 1)) return std::nullopt;

  const Plan& plan = environment_.plan;
  Arrival arrival{{tuple, heading, is_repeat && in.flag()},
                  {.channel = channel_of(plan, channel.edge, channel.sender),
                   .input = static_cast<uint32_t>(plan.edges[channel.edge].input),
                   .sender = static_cast<uint32_t>(channel.sender),
                   .sent = environment_.clock.now()}};
  const uint64_t counted = std::exchange(heard.stamp, stamp).irreplaceable;
  // All had been acked by then, so this is from a spout that has started over for nothing.
  if (heard.ended) return arrival;
  const bool is_irreplaceable = kind == PayloadKind::Rows && in.flag();
  if (stamp.irreplaceable != counted + (is_irreplaceable ? 1 : 0)) lost(channel);
  if (kind == PayloadKind::Rows) {
    arrival.message.remote = in.flag();
    arrival.message.rows = take_rows(in, environment_);
  } else if (!in.empty()) {
    read_marker(in, heard, arrival.message);
  }
  return arrival;
}

void Incoming::read_marker(ByteReader& in, Heard& heard, Message& message) const {
  message.sent = Duration(in.integer()) - environment_.clock.epoch();
  if (std::exchange(heard.marked, message.sent) == message.sent) return;
  Marker marker = take_marker(in);
  // A sender that has started again does not know yet.
  heard.exhausted = marker.exhausted = marker.exhausted || heard.exhausted;
  heard.ended = marker.end;
  message.marker = std::make_shared<const Marker>(std::move(marker));
}

void Incoming::give_credit(const Receipt& receipt) {
  const auto& [channel, stamp] = receipt.heading;
  const Edge& edge = environment_.plan.edges[channel.edge];
  const Component& sender = environment_.plan.sender_of(edge);
  Heard& heard = channels_.at(channel);
  if (sender.is_spout() || stamp.life != heard.stamp.life) return;
  if (!receipt.credit_wanted && stamp.weight - heard.credited < channel_window(sender.tasks) / 4) return;
  heard.credited = stamp.weight;
  worker_.emit(task_map_.storm_task_of({edge.from, channel.sender}), kCreditStream, {},
               receipt.heading.begin(PayloadKind::Credit).bytes());
}

void Incoming::lost(const Channel& channel) const {
  const Plan& plan = environment_.plan;
  throw RunError(fmt::format(
      "the cluster has lost tuples from {} to {} that no replay makes up for, so the results would be wrong",
      quote(plan.sender_of(plan.edges[channel.edge]).id), quote(receiver_.id)));
}

}  // namespace storm::cluster
