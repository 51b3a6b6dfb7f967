#include "engine/cluster/remote_trees.h"

#include <algorithm>

namespace storm::cluster {

RemoteTrees::RemoteTrees(Environment& environment)
    : environment_(environment), tracker_(environment, environment.plan.components.front(), 0, uncounted_) {}

uint64_t RemoteTrees::key_of(Origin record) const {
  return Origin(static_cast<uint16_t>(environment_.numbering.source_of(record)), record.position()).key();
}

void RemoteTrees::note_sent(size_t peer, const Message& message) {
  Peer& to = peers_[peer];
  ++to.sent;
  for (const Origin tree : message.trees)
    to.holds[key_of(environment_.acker.record_of(tree))].push_back({to.sent, tree});
}

void RemoteTrees::note_received(size_t peer, Message& message) {
  const uint64_t number = ++peers_[peer].received;
  tracker_.hold(message);
  std::vector<Envelope> none;
  tracker_.commit(none);
  for (const Origin tree : message.trees) {
    auto& waiting = waiting_[environment_.numbering.source_of(tree)];
    const auto [first, end] = waiting.equal_range(tree.position());
    const auto known =
        std::find_if(first, end, [&](const auto& entry) { return entry.second.first == peer; });
    if (known == end) {
      waiting.emplace(tree.position(), std::pair(peer, number));
    } else {
      known->second.second = number;
    }
  }
}

std::vector<Envelope> RemoteTrees::take_endings(size_t peer, std::span<const Ending> endings) {
  auto& by_record = peers_[peer].holds;
  for (const Ending& ending : endings) {
    std::vector<Hold>& holds = by_record[ending.record];
    const auto later = std::ranges::upper_bound(holds, ending.message, {}, &Hold::message);
    for (const Hold& hold : std::span(holds.begin(), later)) {
      if (ending.failed) {
        tracker_.fail(hold.tree);
      } else if (ending.dropped) {
        tracker_.drop(hold.tree);
      } else {
        tracker_.ack(hold.tree);
      }
    }
    holds.erase(holds.begin(), later);
    if (holds.empty()) by_record.erase(ending.record);
  }
  std::vector<Envelope> wakings;
  tracker_.commit(wakings);
  return wakings;
}

std::map<size_t, std::vector<RemoteTrees::Ending>> RemoteTrees::collect_endings() {
  std::map<size_t, std::vector<Ending>> endings;
  for (auto& [source, waiting] : waiting_) {
    if (waiting.empty()) continue;
    for (const Outcome& outcome : environment_.acker.take_report(source).outcomes) {
      const uint64_t record = Origin(static_cast<uint16_t>(source), outcome.position).key();
      const auto [first, end] = waiting.equal_range(outcome.position);
      for (auto at = first; at != end; ++at)
        endings[at->second.first].push_back({record, at->second.second, outcome.failed, outcome.dropped});
      waiting.erase(first, end);
    }
  }
  return endings;
}

}  // namespace storm::cluster
