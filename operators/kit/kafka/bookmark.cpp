#include "operators/kit/kafka/bookmark.h"

namespace storm::kafka {

void Bookmark::write(StateWriter& state) const {
  state.put_bytes(cluster_id);
  state.put_count(positions.size());
  for (const Position& position : positions) {
    state.put_int(position.next);
    state.put_int(position.end);
  }
  for (const Position& position : positions) {
    state.put_bytes(position.where.topic);
    state.put_count(static_cast<uint64_t>(position.where.partition));
    state.put_flag(position.landmark.has_value());
    if (!position.landmark) continue;
    state.put_int(position.landmark->offset);
    state.put_count(position.landmark->digest);
  }
}

Bookmark Bookmark::read(StateReader& state, const std::string& topic) {
  Bookmark bookmark{std::string(state.bytes())};
  bookmark.positions.resize(state.length());
  for (size_t partition = state.saved_by().task; Position& position : bookmark.positions) {
    position = {{topic, static_cast<int32_t>(partition)}, state.integer(), state.integer()};
    ByteReader::require(position.next >= 0 && position.end >= 0);
    partition += state.saved_by().tasks;
  }
  if (state.empty()) return bookmark;
  for (Position& position : bookmark.positions) {
    position.where = {std::string(state.bytes()), static_cast<int32_t>(state.index(INT32_MAX))};
    if (state.flag()) position.landmark = Landmark{state.integer(), state.count()};
  }
  return bookmark;
}

}  // namespace storm::kafka
