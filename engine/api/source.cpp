#include "engine/api/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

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

void Source::use_lanes() {
  if (!std::exchange(uses_lanes_, true)) lanes_.clear();
}

size_t Source::add_lane() {
  use_lanes();
  if (lanes_.size() == numbering_.most_lanes()) {
    throw RunError(fmt::format("a task of {} would read more than the limit of {} inputs side by side",
                               quote(id_), numbering_.most_lanes()));
  }
  lanes_.emplace_back();
  return lanes_.size() - 1;
}

void Source::continue_lane(size_t lane, const std::string& name, uint64_t first) {
  lane_ = lane;
  more_follow_ = false;
  if (!stretches_.empty()) {
    const Stretch& last = stretches_.back();
    if (last.first + (taken_ - last.after) == first && last.part.name == name) return;
  }
  add({taken_, {name}, first});
}

void Source::note_quiet(size_t lane, Instant now) {
  Lane& quiet = lanes_[lane];
  if (!quiet.quiet_since) quiet.quiet_since = now;
  quiet.silence = std::max(quiet.silence, now - *quiet.quiet_since);
}

std::vector<Duration> Source::silences() const {
  std::vector<Duration> silences;
  silences.reserve(lanes_.size());
  for (const Lane& lane : lanes_) silences.push_back(lane.silence);
  return silences;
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

std::vector<Source::Landmark> Source::landmarks(uint64_t first, uint64_t last) const {
  const std::scoped_lock lock(mutex_);
  auto at = std::ranges::lower_bound(stretches_, first, {}, &Stretch::after);
  if (at != stretches_.begin()) --at;
  std::vector<Landmark> landmarks;
  for (; at != stretches_.end() && at->after < last; ++at) {
    const Part& part = at->part;
    if (part.begin > 0) {
      landmarks.push_back({at->after, fmt::format("{} (from byte {})", part.name, part.begin), at->first});
    } else {
      landmarks.push_back({at->after, part.name, at->first + (part.lines_before ? part.lines_before() : 0)});
    }
  }
  return landmarks;
}

void Source::learn(std::span<const Landmark> landmarks, uint64_t last) {
  if (landmarks.empty()) return;
  const std::scoped_lock lock(mutex_);
  auto at =
      stretches_.erase(std::ranges::lower_bound(stretches_, landmarks.front().after, {}, &Stretch::after),
                       std::ranges::lower_bound(stretches_, last, {}, &Stretch::after));
  for (const auto& [after, name, first] : landmarks) at = stretches_.insert(at, {after, {name}, first}) + 1;
  while (stretches_.size() > kRememberedStretches) stretches_.pop_front();
}

}  // namespace storm
