#include "engine/runtime/progress/source_order.h"

#include <algorithm>
#include <functional>

#include "engine/runtime/progress/frontier.h"

namespace storm {
namespace {

/// Shorter runs are copied together, up to so many rows, so that a bolt is not called for each.
constexpr size_t kLeastRun = 16;
constexpr size_t kMostGathered = 1024;

void append_rows(const Slice& rows, Batch& batch) {
  const auto append = [&](const auto& from, auto& to) {
    for (size_t row = rows.offset; row < rows.offset + rows.size && !from.empty(); ++row)
      to.push_back(from[row]);
  };
  batch.columns.resize(rows.batch->columns.size());
  for (size_t i = 0; i < batch.columns.size(); ++i) append(rows.batch->columns[i], batch.columns[i]);
  append(rows.batch->origins, batch.origins);
  Rows(rows, 0).share_text_with(*batch.text);
  batch.size += rows.size;
}

}  // namespace

std::span<const Origin> SourceOrder::Held::origins() const {
  return records.empty() ? Rows(message.rows, 0).origins() : records;
}

SourceOrder::SourceOrder(const Plan& plan, const Component& receiver, const Acker& acker, bool merges)
    : numbering_(plan.numbering()), acker_(acker), receiver_(receiver), merges_(merges) {
  for (const size_t source : receiver.ordered_sources) lanes_.push_back({watched_index(receiver, source)});
}

SourceOrder::Lane* SourceOrder::lane_of(Origin origin) {
  const std::vector<size_t>& sources = receiver_.ordered_sources;
  const auto found = std::ranges::lower_bound(sources, numbering_.source_of(origin));
  if (!origin.known() || origin.is_stamped() || found == sources.end() ||
      *found != numbering_.source_of(origin))
    return nullptr;
  return &lanes_[static_cast<size_t>(found - sources.begin())];
}

void SourceOrder::add(Message message) {
  const uint64_t number = passed_ + held_.size();
  const size_t size = message.rows.size;
  Held& added = held_.emplace_back(Held{std::move(message), size});
  if (lanes_.empty() || added.origins().empty()) {
    unordered_.push_back({{}, number, 0, size});
    return;
  }
  if (!added.message.trees.empty() && std::ranges::any_of(added.message.trees, &Origin::is_joint))
    added.records = collect(added.origins(), [&](Origin origin) { return acker_.record_of(origin); });

  const std::span<const Origin> origins = added.origins();
  const auto breaks = [](const Origin& one, const Origin& next) {
    return one.source() != next.source() || rank_of(one) > rank_of(next) || one.known() != next.known() ||
           one.is_stamped() != next.is_stamped();
  };
  for (size_t begin = 0, end = 0; begin < size; begin = end) {
    end = begin + 1;
    while (end < size && !breaks(origins[end - 1], origins[end])) ++end;
    const Run run{rank_of(origins[begin]), number, begin, end};
    if (Lane* lane = lane_of(origins[begin])) {
      lane->runs.push_back(run);
      std::ranges::push_heap(lane->runs, std::greater());
    } else {
      unordered_.push_back(run);
    }
  }
}

bool SourceOrder::is_due(const Lane& lane, std::span<const Round> rounds) {
  return !lane.runs.empty() && lane.runs.front().rank.first <= rounds[lane.watched].records;
}

SourceOrder::Run SourceOrder::cut(Lane& lane, std::span<const Round> rounds) {
  std::ranges::pop_heap(lane.runs, std::greater());
  Run first = lane.runs.back();
  lane.runs.pop_back();
  const uint64_t complete = rounds[lane.watched].records;
  const Rank next = merges_ && !lane.runs.empty() ? lane.runs.front().rank : Rank(UINT64_MAX, 0);
  const std::span<const Origin> origins = held(first).origins().first(first.end);
  // Of rows with one rank, those that came first go first.
  const auto rest = std::ranges::partition_point(origins.subspan(first.begin), [&](const Origin& origin) {
    return origin.position() <= complete && (rank_of(origin) < next || rank_of(origin) == first.rank);
  });
  if (rest == origins.end()) return first;
  first.end = static_cast<size_t>(rest - origins.begin());
  lane.runs.push_back({rank_of(*rest), first.number, first.end, origins.size()});
  std::ranges::push_heap(lane.runs, std::greater());
  return first;
}

std::optional<SourceOrder::Delivery> SourceOrder::next(std::span<const Round> rounds) {
  std::vector<Run> runs;
  if (!unordered_.empty()) {
    runs.push_back(unordered_.front());
    unordered_.pop_front();
    return deliver(runs);
  }
  const auto lane = std::ranges::find_if(lanes_, [&](const Lane& each) { return is_due(each, rounds); });
  if (lane == lanes_.end()) return std::nullopt;
  const Message& first = held(lane->runs.front()).message;
  for (size_t rows = 0; rows < kMostGathered && is_due(*lane, rounds);) {
    const Message& message = held(lane->runs.front()).message;
    if (message.input != first.input || message.remote != first.remote) break;
    const Run& run = runs.emplace_back(cut(*lane, rounds));
    rows += run.end - run.begin;
    if (!merges_ || run.end - run.begin >= kLeastRun) break;
  }
  return deliver(runs);
}

SourceOrder::Delivery SourceOrder::deliver(std::span<const Run> runs) {
  const Message& first = held(runs.front()).message;
  Delivery delivery{{.channel = first.channel,
                     .input = first.input,
                     .sender = first.sender,
                     .remote = first.remote,
                     .sent = first.sent}};
  const auto gathered = runs.size() > 1 ? std::make_shared<Batch>() : nullptr;
  for (const Run& run : runs) {
    auto& [message, rows_left, records] = held(run);
    delivery.message.rows = {message.rows.batch, message.rows.offset + run.begin, run.end - run.begin};
    if (gathered) append_rows(delivery.message.rows, *gathered);
    rows_left -= run.end - run.begin;
    if (rows_left > 0) continue;
    std::ranges::copy(message.trees, std::back_inserter(delivery.message.trees));
    delivery.tracked_rows += message.trees.empty() ? 0 : message.rows.size;
    message.rows.batch.reset();
  }
  if (gathered) delivery.message.rows = {gathered, 0, gathered->size};
  for (; !held_.empty() && held_.front().rows_left == 0; ++passed_) held_.pop_front();
  return delivery;
}

}  // namespace storm
