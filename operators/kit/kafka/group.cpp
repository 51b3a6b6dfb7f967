#include "operators/kit/kafka/group.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/base/text.h"
#include "operators/kit/kafka/shared_transaction.h"

namespace storm::kafka {
namespace {

/// Brokers forget an offset that has not been committed for some days.
constexpr Duration kCommitRenewal = std::chrono::hours(1);
/// librdkafka may still deliver a commit that has timed out, and so undo a later one. For so long, that is
/// sent again and again.
constexpr Duration kCommitDoubt = std::chrono::minutes(5);

Commits commits_at(std::span<const Position> positions) {
  Commits commits;
  for (const Position& position : positions) commits[position.where] = {position.next};
  return commits;
}

}  // namespace

void enlist_offsets(const std::string& group, const Bookmark& bookmark, Transaction& transaction) {
  auto* shared = dynamic_cast<SharedTransaction*>(&transaction);
  if (shared != nullptr && shared->cluster_id() == bookmark.cluster_id)
    shared->add_offsets(group, commits_at(bookmark.positions));
}

Group::Group(std::string name, const Consumer& consumer, const Opening& opening, const MetadataPoller& poller,
             std::vector<Position>& positions, Context& context)
    : name_(std::move(name)),
      consumer_(consumer),
      opening_(opening),
      poller_(poller),
      positions_(positions),
      context_(context) {}

void Group::commit(std::span<const Position> positions) {
  send(commits_at(positions));
}

void Group::send(Commits offsets) {
  const std::scoped_lock lock(sending_);
  if (offsets.empty() || (offsets == sent_ && SurveyClock::now() < trusted_until_)) return;
  try {
    // Or each task in turn would wait for brokers that are known to be away.
    if (poller_.hears_nothing()) throw RequestError(RD_KAFKA_RESP_ERR__TRANSPORT);
    consumer_.commit(offsets);
    sent_ = std::move(offsets);
    const SurveyClock::time_point now = SurveyClock::now();
    trusted_until_ = now < doubted_until_ ? now : now + kCommitRenewal;
  } catch (const RequestError& error) {
    doubted_until_ = SurveyClock::now() + kCommitDoubt;
    const bool taken = error.code == RD_KAFKA_RESP_ERR_UNKNOWN_MEMBER_ID;
    context_.warn("commit", fmt::format("cannot commit to the group {}: {}", quote(name_),
                                        taken ? "other consumers have joined it" : error.what()));
  }
}

template <typename Change>
void Group::commit_notes(std::span<const Position> read, Change change) {
  Commits offsets;
  {
    const std::scoped_lock lock(notes_mutex_);
    for (size_t split = 0; split < read.size(); ++split) {
      change(split, notes_[split]);
      offsets[read[split].where] = notes_[split].to_commit();
    }
  }
  send(std::move(offsets));
}

WindowKeeper::Resumption Group::resume(std::span<const WindowedBolt> bolts) {
  std::vector<Found> partitions;
  partitions.reserve(opening_.extents.size());
  std::map<TopicPartition, size_t> places;
  for (const auto& [partition, extent] : opening_.extents) {
    const auto committed = opening_.committed.find(partition);
    places[partition] = partitions.size();
    partitions.push_back(
        {extent, committed == opening_.committed.end() ? std::nullopt : std::optional(committed->second),
         opening_.starts.at(partition)});
  }
  const std::vector<WindowNote> all =
      resume_notes(partitions, bolts, to_milliseconds(context_.clock().epoch() + context_.now()));
  for (Position& position : positions_) {
    notes_.push_back(all[places.at(position.where)]);
    position.next = notes_.back().from;
    position.unseen = notes_.back().read;
  }
  blank_ = {.bolts = all.front().bolts, .written = all.front().written};
  // However this run ends, the next can then tell that it is not the first.
  commit_notes(positions_, [](size_t /*split*/, WindowNote& /*note*/) {});
  const bool is_endless = std::ranges::count(positions_, Position::kEndless, &Position::end) > 0;
  return {all.front().written, is_endless ? std::nullopt : std::optional(positions_.size())};
}

void Group::add_split(Extent extent) {
  if (!blank_) return;
  const std::scoped_lock lock(notes_mutex_);
  notes_.push_back(*blank_);
  notes_.back().from = notes_.back().read = extent.first;
}

bool Group::is_behind() const {
  return std::ranges::any_of(positions_, [&](const Position& position) {
    return opening_.committed.contains(position.where) &&
           position.next < opening_.extents.at(position.where).end;
  });
}

void Group::commit_settled(StateReader& settled, StateReader& read, std::span<const WindowProgress> bolts) {
  const std::vector<Position> earlier = Bookmark::read(settled).positions;
  const std::vector<Position> latest = Bookmark::read(read).positions;
  commit_notes(latest, [&](size_t split, WindowNote& note) {
    note.settle(split < earlier.size() ? earlier[split].next : note.from, latest[split].next, bolts);
  });
}

void Group::commit_end(StateReader& read, std::span<const WindowProgress> bolts) {
  const std::vector<Position> latest = Bookmark::read(read).positions;
  commit_notes(latest, [&](size_t split, WindowNote& note) { note.end(latest[split].next, bolts); });
}

}  // namespace storm::kafka
