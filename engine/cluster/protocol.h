#pragma once

#include <cstring>
#include <span>

#include "engine/runtime/checkpoint/tally.h"
#include "engine/tuple/bytes.h"

// What the processes of a submitted run say to each other. They are all one program, so none of it has a
// version.

namespace storm::cluster {

/// What a tuple begins with.
enum class TupleKind : uint8_t {
  /// From Switch.java to the coordinator, again and again: whether the topology is active.
  Pulse,
  /// From each process to the coordinator, again and again.
  Hello,
  /// Back: an epoch, and the life of the process that is to drop all it has and join that.
  Call,
  // See Links for these.
  Letter,
  Probe,
  Receipt,
};

/// What a letter begins with.
enum class LetterKind : uint8_t {
  /// See Channels.
  Messages,

  // From the coordinator to a member, which answers all from `Notice` on with `Done`.
  RestoredPiece,
  Restore,
  Go,
  Orders,
  Printed,
  Notice,
  Commit,
  CommitEnd,
  Close,

  // Back.
  Ready,
  Standing,
  Tally,
  SavedPiece,
  Saved,
  Done,
  Output,
  Failed,
};

template <typename Kind>
ByteWriter begin_with(Kind kind) {
  ByteWriter out;
  out.put_count(static_cast<uint8_t>(kind));
  return out;
}

/// For items that are laid out alike at both ends.
template <std::ranges::contiguous_range Items>
void put_plain(ByteWriter& out, const Items& items) {
  static_assert(std::is_trivially_copyable_v<std::ranges::range_value_t<Items>>);
  out.put_bytes({reinterpret_cast<const char*>(items.data()), std::span(items).size_bytes()});
}

template <typename Item>
std::vector<Item> take_plain(ByteReader& in) {
  const std::string_view bytes = in.bytes();
  std::vector<Item> items(bytes.size() / sizeof(Item));
  bytes.copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof(Item));
  return items;
}

struct Hello {
  size_t storm_task = 0;
  /// Tells the process from those that have run the Storm task before.
  uint64_t life = 0;
  /// The one that it has joined, or 0.
  uint64_t epoch = 0;
  std::string worker;
  /// In that epoch, in the order of TaskMap::tasks_in. Empty until the tasks are made.
  std::vector<TaskStats> counts;

  void write(ByteWriter& out) const;
  static Hello read(ByteReader& in);
};

/// What the bolts of all processes must know of the spouts before they start: see Resumption.
struct SpoutNews {
  struct OfSource {
    size_t source;
    bool is_resumed;
    std::optional<size_t> finite_splits;
  };

  std::vector<OfSource> sources;
  WrittenWindows written;

  void write(ByteWriter& out) const;
  static SpoutNews read(ByteReader& in);
};

/// Of a spout that is about to be stopped: see Resumption::note_stop.
struct SpoutStop {
  size_t spout;
  bool is_behind;
};

void put_times(ByteWriter& out, const std::map<std::string, int64_t>& times);
std::map<std::string, int64_t> take_times(ByteReader& in);

void put_orders(ByteWriter& out, const Orders& orders);
Orders take_orders(ByteReader& in);

void put_standing(ByteWriter& out, const Standing& standing);
Standing take_standing(ByteReader& in);

}  // namespace storm::cluster
