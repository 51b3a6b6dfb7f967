#include "operators/kit/child/given_tuples.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace storm {

void GivenTuples::add(const Rows& rows, size_t row, std::string message, Instant now) {
  const Origin origin = rows.origin(row);
  const bool tracked = tracker_.tracks(origin);
  if (tracked) tracker_.hold(origin);
  all_tracked_ = all_tracked_ && tracked;
  tuples_.push_back({origin, tracked ? std::move(message) : rows.record(row)});
  if (ahead() == 1) start_clock(last(), now);
}

GivenTuples::Tuple* GivenTuples::find_open(uint64_t number) {
  return number >= first_ && number <= last() && tuples_[number - first_].open ? &tuples_[number - first_]
                                                                               : nullptr;
}

void GivenTuples::start_clock(uint64_t number, Instant now) {
  if (Tuple* tuple = find_open(number)) tuple->expiry = now + timeout_;
}

void GivenTuples::pass(uint64_t number, Instant now) {
  while (passed_ < std::min(number, last())) {
    Tuple* tuple = find_open(++passed_);
    if (tuple != nullptr && tracker_.tracks(tuple->origin)) std::string().swap(tuple->text);
    start_clock(passed_ + 1, now);
  }
}

void GivenTuples::close(uint64_t number, bool failed) {
  Tuple* tuple = find_open(number);
  if (tuple == nullptr) return;
  tuple->open = false;
  if (tracker_.tracks(tuple->origin)) failed ? tracker_.fail(tuple->origin) : tracker_.ack(tuple->origin);
  std::string().swap(tuple->text);
  Instant expiry{};
  for (; !tuples_.empty() && !tuples_.front().open; ++first_) {
    expiry = std::max(expiry, tuples_.front().expiry);
    tuples_.pop_front();
  }
  if (!tuples_.empty()) tuples_.front().expiry = std::max(tuples_.front().expiry, expiry);
}

void GivenTuples::close_unanswered(bool failed) {
  if (!tracker_.tracks(tuples_.front().origin)) last_presumed_ = first_;
  close(first_, failed);
}

void GivenTuples::note_answer(uint64_t number, Instant now) {
  any_answered_ = true;
  pass(number, now);
  // `close` hands this on to the tuples behind it.
  start_clock(number, now);
}

void GivenTuples::ack(uint64_t number, Instant now) {
  if (number > last()) return;
  gave_up_ = false;
  note_answer(number, now);
  close(number, false);
}

std::optional<GivenTuples::Lost> GivenTuples::fail(uint64_t number, Instant now) {
  if (number == 0 || number > last()) return std::nullopt;
  gave_up_ = true;
  note_answer(number, now);
  Tuple* tuple = find_open(number);
  if (tuple == nullptr) return number <= last_presumed_ ? std::optional(Lost()) : std::nullopt;
  std::optional<Lost> lost;
  if (!tracker_.tracks(tuple->origin)) lost = {tuple->origin, std::move(tuple->text)};
  close(number, true);
  return lost;
}

void GivenTuples::presume_done(uint64_t number) {
  while (first_ <= number) close_unanswered(false);
}

void GivenTuples::drop_all() {
  for (; !tuples_.empty(); ++first_, tuples_.pop_front()) {
    const Tuple& tuple = tuples_.front();
    if (!tuple.open) continue;
    if (tracker_.tracks(tuple.origin)) {
      tracker_.drop(tuple.origin);
    } else {
      last_presumed_ = first_;
    }
  }
}

Origin GivenTuples::origin_for(std::span<const uint64_t> anchors, Instant now) {
  std::vector<Origin> trees;
  Origin record;
  for (const uint64_t number : anchors) {
    const Tuple* tuple = find_open(number);
    if (tuple == nullptr) continue;
    pass(number - 1, now);
    const auto order = [](Origin origin) { return std::pair(origin.time(), origin.position()); };
    if (order(tuple->origin) > order(record)) record = tuple->origin;
    if (tracker_.tracks(tuple->origin) && (trees.empty() || trees.back() != tuple->origin))
      trees.push_back(tuple->origin);
  }
  if (!trees.empty()) return trees.size() == 1 ? trees.front() : tracker_.join(trees);
  return record;
}

void GivenTuples::expire(Instant now) {
  while (!tuples_.empty() && tuples_.front().expiry <= now) close_unanswered(true);
}

std::optional<Instant> GivenTuples::next_expiry() const {
  if (tuples_.empty() || tuples_.front().expiry == Instant::max()) return std::nullopt;
  return tuples_.front().expiry;
}

void GivenTuples::abandon(Instant now) {
  if (!std::exchange(gave_up_, false)) pass(passed_ + 1, now);
  while (first_ <= passed_) close(first_, true);
}

std::string GivenTuples::resend(Instant now) {
  start_clock(passed_ + 1, now);
  std::string messages;
  for (const Tuple& tuple : tuples_) messages += tuple.text;
  return messages;
}

}  // namespace storm
