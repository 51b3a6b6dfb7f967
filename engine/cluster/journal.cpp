#include "engine/cluster/journal.h"

#include <algorithm>

#include "engine/cluster/protocol.h"

namespace storm::cluster {

void Journal::hand_over(uint64_t next_submission, Duration newest_checkpoint) {
  *this = {.submission = next_submission, .inherited = newest_checkpoint, .entries = std::move(entries)};
  for (Entry& entry : entries)
    entry = {.checkpoint = entry.checkpoint, .written = entry.written, .open = entry.open};
}

void Journal::go_back_to(Duration checkpoint) {
  std::erase_if(entries, [&](const Entry& entry) { return entry.checkpoint > checkpoint; });
}

void Journal::add(Entry entry) {
  // The two that a folder keeps, and the one that is being written.
  constexpr size_t kMostEntries = 3;
  if (entries.size() >= kMostEntries) entries.erase(entries.begin());
  entries.push_back(std::move(entry));
}

const Journal::Entry* Journal::find(Duration checkpoint) const {
  const auto found = std::ranges::find(entries, checkpoint, &Entry::checkpoint);
  return found == entries.end() ? nullptr : &*found;
}

std::string Journal::bytes() const {
  ByteWriter out;
  out.put_count(submission);
  out.put_int(inherited.count());
  out.put_flag(is_finished);
  out.put_count(entries.size());
  for (const Entry& entry : entries) {
    out.put_int(entry.checkpoint.count());
    out.put_int(entry.elapsed.count());
    put_plain(out, entry.counts);
    put_times(out, entry.written);
    put_times(out, entry.open);
  }
  return out.take();
}

Journal Journal::read(std::string_view bytes) try {
  ByteReader in(bytes);
  Journal journal{in.count(), Duration(in.integer()), in.flag()};
  for (size_t left = in.length(); left > 0; --left) {
    journal.entries.push_back({Duration(in.integer()), Duration(in.integer()), take_plain<TaskStats>(in),
                               take_times(in), take_times(in)});
  }
  return journal;
} catch (const DamagedBytes&) {
  return {};
}

}  // namespace storm::cluster
