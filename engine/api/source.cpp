#include "engine/api/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/base/collect.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm {
namespace {

/// More than the queues hold rows of, yet an endless run's memory stays flat.
constexpr size_t kRememberedStretches = 1 << 15;

}  // namespace

void Source::add(Stretch stretch) {
  const std::scoped_lock lock(mutex_);
  if (!stretches_.empty() && stretches_.back().after == taken_) stretches_.pop_back();
  if (stretches_.size() == kRememberedStretches) stretches_.pop_front();
  stretches_.push_back(std::move(stretch));
}

void Source::begin(Part part) {
  more_follow_ = part.more_follow;
  add({taken_, std::move(part)});
}

void Source::use_splits() {
  if (!std::exchange(uses_splits_, true)) splits_.clear();
}

size_t Source::add_split(std::string name, std::string key) {
  use_splits();
  if (splits_.size() == numbering_.most_splits()) {
    throw RunError(fmt::format("a task of {} would read more than the limit of {} inputs side by side",
                               quote(id_), numbering_.most_splits()));
  }
  splits_.emplace_back();
  const std::scoped_lock lock(mutex_);
  labels_.push_back({std::move(name), std::move(key)});
  return splits_.size() - 1;
}

int64_t Source::time_of(size_t split) const {
  const std::scoped_lock lock(mutex_);
  return labels_[split].time;
}

void Source::note_time(size_t split, int64_t time) {
  const std::scoped_lock lock(mutex_);
  if (split < labels_.size()) labels_[split].time = time;
}

int64_t Source::time_of_peers() const {
  int64_t least = INT64_MAX;
  for (const Source* peer : peers_) least = std::min(least, peer->told_time_.load());
  return least;
}

std::string Source::name_of(size_t split) const {
  const std::scoped_lock lock(mutex_);
  return split < labels_.size() ? labels_[split].name : quote(id_);
}

std::string Source::key_of(size_t split) const {
  const std::scoped_lock lock(mutex_);
  return split < labels_.size() ? labels_[split].key : "";
}

void Source::continue_split(size_t split, const std::string& name, uint64_t first) {
  split_ = split;
  more_follow_ = false;
  if (labels_[split].name != name) {
    const std::scoped_lock lock(mutex_);
    labels_[split] = {name, name};
  }
  if (!stretches_.empty()) {
    const Stretch& last = stretches_.back();
    if (last.first + (taken_ - last.after) == first && last.part.name == name) return;
  }
  add({taken_, {name}, first});
}

void Source::note_quiet(size_t split, Instant now) {
  Split& quiet = splits_[split];
  if (!quiet.quiet_since) quiet.quiet_since = now;
  quiet.silence = std::max(quiet.silence, now - *quiet.quiet_since);
}

std::vector<Duration> Source::silences() const {
  return collect(splits_, &Split::silence);
}

std::string Source::place(uint64_t position) const {
  const std::scoped_lock lock(mutex_);
  for (size_t i = stretches_.size(); i-- > 0;) {
    const auto& [after, part, first] = stretches_[i];
    if (after >= position) continue;
    return fmt::format("{}:{}", part.name,
                       first + (position - after - 1) + (part.lines_before ? part.lines_before() : 0));
  }
  return fmt::format("row {} of \"{}\"", position, id_);
}

std::vector<Source::NamedRange> Source::named_ranges(uint64_t first, uint64_t last) const {
  const std::scoped_lock lock(mutex_);
  auto at = std::ranges::lower_bound(stretches_, first, {}, &Stretch::after);
  if (at != stretches_.begin()) --at;
  std::vector<NamedRange> named_ranges;
  for (; at != stretches_.end() && at->after < last; ++at) {
    const Part& part = at->part;
    if (part.begin > 0) {
      named_ranges.push_back({at->after, fmt::format("{} (from byte {})", part.name, part.begin), at->first});
    } else {
      named_ranges.push_back(
          {at->after, part.name, at->first + (part.lines_before ? part.lines_before() : 0)});
    }
  }
  return named_ranges;
}

void Source::learn(std::span<const NamedRange> named_ranges, uint64_t last) {
  if (named_ranges.empty()) return;
  const std::scoped_lock lock(mutex_);
  auto at =
      stretches_.erase(std::ranges::lower_bound(stretches_, named_ranges.front().after, {}, &Stretch::after),
                       std::ranges::lower_bound(stretches_, last, {}, &Stretch::after));
  for (const auto& [after, name, first] : named_ranges)
    at = stretches_.insert(at, {after, {name}, first}) + 1;
  while (stretches_.size() > kRememberedStretches) stretches_.pop_front();
}

}  // namespace storm
