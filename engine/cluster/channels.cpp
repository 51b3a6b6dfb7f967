#include "engine/cluster/channels.h"

#include <algorithm>

#include "engine/cluster/wire.h"
#include "engine/runtime/progress/frontier.h"

namespace storm::cluster {
namespace {

/// Between two letters of markers alone, of which a few may be saved up for.
constexpr Duration kMarkerGap = std::chrono::milliseconds(5);
constexpr int kMarkerBurst = 16;
/// A peer that has stalled gets no such letters on top of so many others.
constexpr size_t kMostUnconfirmedLetters = 256;

}  // namespace

Channels::Channels(Environment& environment, const TaskMap& task_map, size_t storm_task, Links& links)
    : environment_(environment), task_map_(task_map), own_(storm_task), links_(links), trees_(environment) {}

size_t Channels::edge_of(size_t receiver, const Message& message) const {
  const std::vector<size_t> inputs = environment_.plan.components[receiver].all_inputs();
  return *std::find_if(inputs.rbegin(), inputs.rend(), [&](size_t edge) {
    return channel_of(environment_.plan, edge, 0) <= message.channel;
  });
}

ByteWriter& Channels::letter_to(size_t peer) {
  std::optional<ByteWriter>& letter = peers_[peer].letter;
  if (addressed_.insert(peer).second) letter = begin_with(LetterKind::Messages);
  return *letter;
}

ByteWriter& Channels::add_message(size_t peer, Entry entry, TaskAddress receiver, const Message& message) {
  ByteWriter& out = letter_to(peer);
  out.put_count(static_cast<uint8_t>(entry));
  for (const size_t number : {receiver.component, receiver.task}) out.put_count(number);
  for (const uint32_t number : {message.channel, message.input, message.sender}) out.put_count(number);
  return out;
}

void Channels::send(Envelope envelope) {
  const TaskAddress receiver{envelope.component, envelope.task};
  const size_t peer = task_map_.storm_task_of(receiver);
  Peer& to = peers_[peer];
  Message& message = envelope.message;
  if (const Marker* marker = message.marker.get()) {
    const ChannelId channel(receiver, message.channel);
    const bool is_barrier = std::exchange(to.barriers[channel], marker->barrier) != marker->barrier;
    if (is_barrier || marker->exhausted || marker->end) letter_to(peer);
    to.markers[channel] = std::move(message);
    if (!std::exchange(to.is_in_line, true)) line_.push_back(peer);
    return;
  }
  // Storm counts tuples by stream.
  const size_t stream = task_map_.stream_of(edge_of(receiver.component, message));
  if (to.stream != stream && to.stream != kControlStream) send_letter(peer);
  to.stream = stream;
  add_markers(peer);
  ByteWriter& out = add_message(peer, Entry::Rows, receiver, message);
  for (const bool flag : {message.remote, message.wants_credit, !message.trees.empty()}) out.put_flag(flag);
  put_rows(out, message.rows, environment_);
  if (!message.trees.empty()) trees_.note_sent(peer, message);
}

void Channels::add_markers(size_t peer) {
  for (const auto& [channel, message] : std::exchange(peers_[peer].markers, {})) {
    ByteWriter& out = add_message(peer, Entry::Marker, channel.first, message);
    out.put_int((environment_.clock.epoch() + message.sent).count());
    put_marker(out, *message.marker);
  }
}

void Channels::give_credit(TaskAddress receiver, const Message& message, Allowance allowance) {
  const Edge& edge = environment_.plan.edges[edge_of(receiver.component, message)];
  ByteWriter& out = letter_to(task_map_.storm_task_of({edge.from, message.sender}));
  out.put_count(static_cast<uint8_t>(Entry::Credit));
  put_plain(out, std::array{receiver});
  put_plain(out, std::array{allowance});
}

void Channels::report(TaskAddress address, const Standing& standing) {
  ByteWriter out = begin_with(LetterKind::Standing);
  put_plain(out, std::array{address});
  put_standing(out, standing);
  links_.send(task_map_.coordinator(), std::move(out));
}

void Channels::send_letter(size_t peer) {
  add_markers(peer);
  Peer& to = peers_[peer];
  links_.send(peer, *std::exchange(to.letter, std::nullopt), std::exchange(to.stream, kControlStream));
  addressed_.erase(peer);
}

void Channels::post() {
  for (const auto& [peer, endings] : trees_.collect_endings()) {
    ByteWriter& out = letter_to(peer);
    out.put_count(static_cast<uint8_t>(Entry::Endings));
    put_plain(out, endings);
  }
  while (!addressed_.empty()) send_letter(*addressed_.begin());

  const Instant now = environment_.clock.now();
  next_in_line_ = std::max(next_in_line_, now - kMarkerBurst * kMarkerGap);
  while (!line_.empty() && next_in_line_ <= now) {
    const size_t peer = line_.front();
    line_.pop_front();
    Peer& to = peers_[peer];
    if (!to.markers.empty()) next_in_line_ += kMarkerGap;
    to.is_in_line = !to.markers.empty() && links_.unconfirmed(peer) >= kMostUnconfirmedLetters;
    if (to.is_in_line) {
      line_.push_back(peer);
    } else if (!to.markers.empty()) {
      send_letter(peer);
    }
  }
}

std::optional<Instant> Channels::next_post() const {
  return line_.empty() ? std::nullopt : std::optional(next_in_line_);
}

void Channels::take(size_t peer, ByteReader in, Dataflow& dataflow) {
  const Instant now = environment_.clock.now();
  while (!in.empty()) {
    const auto entry = static_cast<Entry>(in.count());
    if (entry == Entry::Credit) {
      const TaskAddress receiver = take_plain<TaskAddress>(in).at(0);
      dataflow.take_credit(receiver, take_plain<Allowance>(in).at(0), now);
    } else if (entry == Entry::Endings) {
      for (Envelope& waking : trees_.take_endings(peer, take_plain<RemoteTrees::Ending>(in)))
        dataflow.take_message(std::move(waking), now);
    } else {
      take_rows_or_marker(peer, entry, in, dataflow);
    }
  }
}

void Channels::take_rows_or_marker(size_t peer, Entry entry, ByteReader& in, Dataflow& dataflow) {
  const Instant now = environment_.clock.now();
  Envelope envelope{in.count(), in.count()};
  Message& message = envelope.message;
  for (uint32_t* number : {&message.channel, &message.input, &message.sender})
    *number = static_cast<uint32_t>(in.count());
  if (entry == Entry::Marker) {
    message.sent = Duration(in.integer()) - environment_.clock.epoch();
    message.marker = std::make_shared<const Marker>(take_marker(in));
  } else {
    message.sent = now;
    message.remote = in.flag();
    message.wants_credit = in.flag();
    const bool has_trees = in.flag();
    message.rows = take_rows(in, environment_);
    if (has_trees) trees_.note_received(peer, message);
  }
  dataflow.take_message(std::move(envelope), now);
}

}  // namespace storm::cluster
