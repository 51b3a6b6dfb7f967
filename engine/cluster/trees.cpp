#include "engine/cluster/trees.h"

#include <algorithm>

namespace storm::cluster {

Trees::Trees(Environment& environment, const Component& component)
    : environment_(environment), tracker_(environment, component, 0, uncounted_) {}

bool Trees::tracks_all(const Slice& rows) const {
  const std::span<const Origin> origins = rows.batch->origins;
  return !origins.empty() && std::ranges::all_of(origins.subspan(rows.offset, rows.size),
                                                 [&](Origin origin) { return tracker_.tracks(origin); });
}

std::vector<Message> Trees::split(const Message& message) const {
  const Slice& rows = message.rows;
  const Buffer<Origin>& origins = rows.batch->origins;
  std::vector<Message> pieces;
  for (size_t row = rows.offset; row < rows.offset + rows.size; ++row) {
    if (row == rows.offset || origins[row] != origins[row - 1]) {
      pieces.push_back({message.channel, message.input, message.sender, message.remote, message.sent,
                        Slice{rows.batch, row, 0}});
      if (tracker_.tracks(origins[row])) pieces.back().trees = {origins[row]};
    }
    ++pieces.back().rows.size;
  }
  return pieces;
}

void Trees::release(std::span<const Origin> trees, bool failed) {
  for (const Origin tree : trees) failed ? tracker_.fail(tree) : tracker_.ack(tree);
}

uint64_t Trees::key_of(Origin record) const {
  return Origin(static_cast<uint16_t>(environment_.numbering.source_of(record)), record.position()).key();
}

void Trees::open(uint64_t tuple, Message& message) {
  if (message.rows.size > 0 && !message.rows.batch->origins.empty()) tracker_.hold(message);
  for (const Origin tree : message.trees) tuples_.emplace(key_of(tree), tuple);
  open_[tuple] = {message.trees.size() + 1, {tuple, false, !message.trees.empty()}};
}

std::vector<uint64_t> Trees::anchors_of(const Message& message) const {
  std::vector<uint64_t> anchors;
  const auto add = [&](Origin record) {
    for (auto [at, end] = tuples_.equal_range(key_of(record)); at != end; ++at) {
      if (anchors.empty() || anchors.back() != at->second) anchors.push_back(at->second);
    }
  };
  for (const Origin tree : message.trees) {
    if (tree.is_joint()) {
      std::ranges::for_each(environment_.acker.parts_of(tree), add);
    } else {
      add(tree);
    }
  }
  std::ranges::sort(anchors);
  anchors.erase(std::unique(anchors.begin(), anchors.end()), anchors.end());
  return anchors;
}

void Trees::take_report(size_t source) {
  for (const Outcome& outcome : environment_.acker.take_report(source).outcomes) {
    const auto [first, end] =
        tuples_.equal_range(Origin(static_cast<uint16_t>(source), outcome.position).key());
    for (auto at = first; at != end; ++at) count_down(at->second, outcome.failed);
    tuples_.erase(first, end);
  }
}

void Trees::count_down(uint64_t tuple, bool failed) {
  Open& open = open_.at(tuple);
  open.outcome.failed = open.outcome.failed || failed;
  if (--open.waits_for > 0) return;
  settled_.push_back(open.outcome);
  open_.erase(tuple);
}

}  // namespace storm::cluster
