#include "operators/kit/kafka/window_note.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <algorithm>
#include <functional>
#include <sstream>

#include "engine/base/collect.h"

namespace storm::kafka {
namespace {

constexpr std::string_view kNoteMark = "storm-run/1";
/// Brokers take 4,096 bytes of metadata by default, and a time has up to 20 digits.
constexpr size_t kMostTimesInEnds = 64;
constexpr size_t kMostEnds = 8;

/// Moves `from` past the ends whose windows have closed since.
void pass_closed_ends(WindowNote& note) {
  for (const WindowNote::End& end : note.ends) {
    if (std::ranges::equal(end.open, note.written, std::less_equal()))
      note.from = std::max(note.from, end.offset);
  }
  std::erase_if(note.ends, [&](const WindowNote::End& end) { return end.offset <= note.from; });
}

void raise_each(std::vector<int64_t>& times, std::span<const int64_t> least) {
  std::ranges::transform(times, least, times.begin(), std::ranges::max);
}

/// The note of a topology that may since have gained or lost bolts.
WindowNote for_bolts(WindowNote note, const std::vector<uint32_t>& bolts) {
  const auto rearranged = [&](const std::vector<int64_t>& times) {
    return collect(bolts, [&](uint32_t bolt) {
      const auto place = static_cast<size_t>(std::ranges::find(note.bolts, bolt) - note.bolts.begin());
      return place < times.size() ? times[place] : kBeforeAllTime;
    });
  };
  note.written = rearranged(note.written);
  for (WindowNote::End& end : note.ends) end.open = rearranged(end.open);
  note.bolts = bolts;
  return note;
}

/// If retention has deleted messages of windows that were written while open, these stay as they were
/// written.
void give_up_deleted(WindowNote& note, int64_t first, std::vector<int64_t>& written) {
  if (note.from >= first || note.offset() != note.read) return;
  const auto end = std::ranges::lower_bound(note.ends, first, {}, &WindowNote::End::offset);
  if (end != note.ends.end()) raise_each(written, end->open);
}

}  // namespace

void WindowNote::settle(int64_t settled, int64_t now_read, std::span<const WindowProgress> progress) {
  from = std::max(from, settled);
  read = std::max(read, now_read);
  for (size_t i = 0; i < written.size(); ++i) written[i] = std::max(written[i], progress[i].written);
  pass_closed_ends(*this);
}

void WindowNote::end(int64_t now_read, std::span<const WindowProgress> progress) {
  End last{now_read};
  for (const WindowProgress& bolt : progress) last.open.push_back(bolt.open);
  if (std::ranges::count(last.open, kAfterAllTime) > 0) return;
  if (!ends.empty() && ends.back().open == last.open) ends.pop_back();
  if (now_read > offset()) ends.push_back(std::move(last));
  settle(from, now_read, progress);
  // The oldest stays, or runs that end more often than windows close would never get on.
  if (ends.size() > std::clamp<size_t>(kMostTimesInEnds / written.size(), 2, kMostEnds))
    ends.erase(ends.begin() + 1);
}

Committed WindowNote::to_commit() const {
  std::string text = fmt::format("{} {} {} {} {} {}", kNoteMark, from, read, bolts.size(),
                                 fmt::join(bolts, " "), fmt::join(written, " "));
  for (const End& one : ends) text += fmt::format(" {} {}", one.offset, fmt::join(one.open, " "));
  return {offset(), std::move(text)};
}

std::optional<WindowNote> WindowNote::of(const Committed& committed) {
  std::istringstream text(committed.metadata);
  std::string mark;
  WindowNote note;
  size_t count = 0;
  text >> mark >> note.from >> note.read >> count;
  if (mark != kNoteMark || count > committed.metadata.size() || note.from < 0) return std::nullopt;
  const auto fill = [&](auto& numbers) {
    numbers.resize(count);
    for (auto& number : numbers) text >> number;
  };
  fill(note.bolts);
  fill(note.written);
  while (text && !text.eof()) {
    text >> note.ends.emplace_back().offset;
    fill(note.ends.back().open);
  }
  // A tool that moves an offset may keep its metadata.
  return text && note.offset() == committed.offset ? std::optional(std::move(note)) : std::nullopt;
}

std::vector<WindowNote> resume_notes(std::span<const Found> partitions, std::span<const WindowedBolt> bolts,
                                     int64_t now) {
  std::vector<uint32_t> names;
  std::vector<int64_t> written;
  for (const WindowedBolt& bolt : bolts) {
    names.push_back(XXH32(bolt.name.data(), bolt.name.size(), 0));
    written.push_back(bolt.by_clock ? now : kBeforeAllTime);
  }
  std::vector<WindowNote> notes;
  std::vector<bool> noted;
  for (const Found& found : partitions) {
    const std::optional<WindowNote> note = found.committed ? WindowNote::of(*found.committed) : std::nullopt;
    const int64_t start = found.committed ? found.committed->offset : found.start;
    notes.push_back(for_bolts(note.value_or(WindowNote{start, start}), names));
    noted.push_back(note.has_value());
    raise_each(written, notes.back().written);
  }
  const std::vector<int64_t> closed = written;
  for (size_t i = 0; i < notes.size(); ++i) {
    give_up_deleted(notes[i], partitions[i].extent.first, written);
    // Another task has committed later, and nobody knows how far this partition had been read by then.
    for (size_t bolt = 0; noted[i] && bolt < bolts.size(); ++bolt) {
      if (!bolts[bolt].by_clock && notes[i].written[bolt] < closed[bolt])
        notes[i].read = std::max(notes[i].read, partitions[i].extent.end);
    }
  }
  for (WindowNote& note : notes) {
    note.written = written;
    pass_closed_ends(note);
  }
  return notes;
}

}  // namespace storm::kafka
