#include "operators/kit/files/parts_by_time.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/api/window.h"

namespace storm {
namespace {

using namespace std::chrono_literals;

/// Past this, files whose times overlap are read to their ends first, at the cost of more open windows.
constexpr size_t kMostOpenFiles = 64;
/// So many records ahead of another source, readers still work side by side.
constexpr uint64_t kLeadRecords = 1 << 15;
constexpr Duration kWaitForPeers = 1ms;
constexpr Duration kWaitForPipes = 20ms;

std::span<InputPart> without_done(std::span<InputPart> parts) {
  while (!parts.empty() && parts.front().at.done) parts = parts.subspan(1);
  return parts;
}

}  // namespace

PartsByTime::PartsByTime(const ReaderInput& input, std::span<InputPart> parts, Source& source,
                         Context& context)
    : input_(input), source_(source), context_(context) {
  source.use_splits();
  while (!parts.empty()) {
    const InputPart& part = parts.front();
    const std::string key = fmt::format("{} {} {}", part.file.key.input, part.begin, part.file.key.match);
    // One that is done keeps its split too, since the numbers decide ties alike in every run.
    Split& split = splits_.emplace_back(source.add_split(part.stored().name(), key));
    const size_t count = splits_.size() < source.most_splits() ? 1 : parts.size();
    split.parts = without_done(parts.first(count));
    if (split.parts.empty()) source.end_split(split.number);
    parts = parts.subspan(count);
  }
}

Coroutine PartsByTime::run(PartReader::Pass pass, Read read) {
  pass_ = pass;
  read_ = std::move(read);
  for (Split& split : splits_) {
    const bool is_file = !split.parts.empty() && split.parts.front().file.size &&
                         split.parts.front().file.path != InputPath::kStdin;
    if (is_file && splits_.size() > 1 && pass != PartReader::Pass::Deferred) co_await peek(split);
    if (!split.parts.empty()) ready_.emplace(kBeforeAllTime, split.records, split.number);
  }
  while (!ready_.empty() || !waiting_.empty()) {
    for (Split* split : std::exchange(waiting_, {})) take_turn(*split);
    Pause pause = Pause::yield();
    if (ready_.empty()) {
      source_.tell_time(kAfterAllTime);
      if (!waiting_.empty())
        pause = {Pause::Reason::Idle, context_.now() + kWaitForPipes,
                 waiting_.front()->reading->pause().readable};
    } else if (const Place next = earliest(); is_too_far_ahead(std::get<0>(next))) {
      pause = {Pause::Reason::Blocked, context_.now() + kWaitForPeers};
    } else {
      ready_.erase(next);
      take_turn(splits_[std::get<2>(next)]);
    }
    co_await pause;
  }
  source_.tell_time(kAfterAllTime);
  // The second pass has only the parts that the first has left unfinished.
  for (Split& split : splits_) split.parts = without_done(split.deferred);
}

Coroutine PartsByTime::peek(Split& split) {
  const InputPart& part = split.parts.front();
  source_.tell_time(kBeforeAllTime);
  for (const uint64_t before = part.at.bytes; !split.reading || part.at.bytes == before;) {
    step(split, true);
    co_await Pause::yield();
    if (!split.reading) co_return;
  }
  close(split);
  split.fingerprint = Fingerprint::of(*part.file.size, part.file.path);
}

void PartsByTime::step(Split& split, bool peeks) {
  const uint64_t before = source_.taken();
  source_.enter_split(split.number);
  if (split.reading) {
    split.reader->resume();
    split.reading->resume();
  } else {
    if (const auto known = std::exchange(split.fingerprint, std::nullopt))
      known->require_fit(split.parts.front().file.path);
    ++open_files_;
    split.reading = read_(split.reader.emplace(input_, split.parts, pass_, source_, context_, peeks));
  }
  split.reader->suspend();
  split.records += source_.taken() - before;
  if (!split.reading->done()) return;

  if (split.reader->has_deferred()) {
    has_deferred_ = true;
    split.deferred = split.parts;
  }
  close(split);
  split.parts = without_done(split.parts.subspan(1));
  if (split.parts.empty() && without_done(split.deferred).empty()) source_.end_split(split.number);
}

void PartsByTime::close(Split& split) {
  split.reading.reset();
  split.reader.reset();
  --open_files_;
}

void PartsByTime::take_turn(Split& split) {
  step(split);
  if (split.reading && split.reading->pause().reason == Pause::Reason::Idle) {
    source_.note_quiet(split.number, context_.now());
    waiting_.push_back(&split);
  } else if (!split.parts.empty()) {
    ready_.emplace(source_.time_of(split.number), split.records, split.number);
  }
}

PartsByTime::Place PartsByTime::earliest() {
  // Times only grow, so one whose time is still as it was heard is the earliest.
  while (source_.time_of(std::get<2>(*ready_.begin())) > std::get<0>(*ready_.begin())) {
    const auto [time, records, number] = ready_.extract(ready_.begin()).value();
    ready_.emplace(source_.time_of(number), records, number);
  }
  if (open_files_ < kMostOpenFiles) return *ready_.begin();
  const auto open = std::ranges::find_if(
      ready_, [&](const Place& place) { return splits_[std::get<2>(place)].reading.has_value(); });
  return open == ready_.end() ? *ready_.begin() : *open;
}

bool PartsByTime::is_too_far_ahead(int64_t time) {
  source_.tell_time(time);
  if (time <= source_.time_of_peers()) level_at_ = source_.taken();
  // On a virtual clock, waiting would change the timing that is being simulated.
  return source_.taken() - level_at_ > kLeadRecords && !context_.clock().is_virtual();
}

}  // namespace storm
