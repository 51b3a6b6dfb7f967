#include "operators/kit/sort/run_merger.h"

#include <bit>
#include <utility>

namespace storm {

RunMerger::RunMerger(std::span<const std::unique_ptr<SortedRun>> runs, bool long_keys, More more)
    : losers_(std::bit_ceil(runs.size())), long_keys_(long_keys), more_(std::move(more)) {
  for (const std::unique_ptr<SortedRun>& run : runs) {
    if (!std::exchange(run->started, true)) run->ended = !run->reader.start(*run->records);
    runs_.push_back(run.get());
  }
  if (!runs.empty()) crown(play(1));
}

inline RunMerger::Player RunMerger::player(size_t run) const {
  if (runs_[run]->ended) return {UINT64_MAX, run | kEnded};
  return {runs_[run]->reader.record().prefix(), run};
}

inline bool RunMerger::beats(const Player& one, const Player& other) const {
  if (one.prefix != other.prefix) return one.prefix < other.prefix;
  if (((one.run | other.run) & kEnded) == 0) {
    const auto order = runs_[one.run]->reader.record().key() <=> runs_[other.run]->reader.record().key();
    if (std::is_neq(order)) return std::is_lt(order);
  }
  return one.run < other.run;
}

/// Plays all the matches from a node down, and gives their winner.
RunMerger::Player RunMerger::play(size_t node) {
  if (node >= losers_.size() + runs_.size()) return {UINT64_MAX, kEnded};
  if (node >= losers_.size()) return player(node - losers_.size());
  Player winner = play(2 * node);
  losers_[node] = play(2 * node + 1);
  if (beats(losers_[node], winner)) std::swap(losers_[node], winner);
  return winner;
}

inline void RunMerger::crown(Player winner) {
  winner_ = winner;
  front_ = (winner.run & kEnded) == 0 ? runs_[winner.run] : nullptr;
}

void RunMerger::go_on(SortedRun& run) {
  std::shared_ptr<RecordList> next = more_ ? more_() : nullptr;
  run.ended = next == nullptr;
  if (run.ended) return;
  run.records = std::move(next);
  run.reader.start(*run.records);
}

void RunMerger::pop() {
  constexpr size_t kAheadBytes = 256;
  if (!front_->reader.next()) go_on(*front_);
  __builtin_prefetch(std::bit_cast<const char*>(std::bit_cast<uintptr_t>(front().end()) + kAheadBytes));
  Player winner = player(winner_.run);
  size_t node = (losers_.size() + winner_.run) / 2;
  if (long_keys_) {
    for (; node > 0; node /= 2) {
      if (beats(losers_[node], winner)) std::swap(losers_[node], winner);
    }
  } else {
    // Who wins is a toss-up, so the two change places by a mask and not by a branch.
    const auto rank = [](const Player& one) { return __uint128_t{one.prefix} << 64 | one.run; };
    for (Player* losers = losers_.data(); node > 0; node /= 2) {
      const Player other = losers[node];
      const uint64_t mask = 0 - static_cast<uint64_t>(rank(other) < rank(winner));
      const Player change = {(other.prefix ^ winner.prefix) & mask, (other.run ^ winner.run) & mask};
      losers[node] = {other.prefix ^ change.prefix, other.run ^ change.run};
      winner = {winner.prefix ^ change.prefix, winner.run ^ change.run};
    }
  }
  crown(winner);
}

}  // namespace storm
