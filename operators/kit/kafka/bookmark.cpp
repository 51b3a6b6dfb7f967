#include "operators/kit/kafka/bookmark.h"

namespace storm::kafka {

void Bookmark::write(StateWriter& state) const {
  state.put_bytes(cluster_id);
  state.put_count(positions.size());
  for (const Position& position : positions) {
    state.put_int(position.next);
    state.put_int(position.end);
  }
}

Bookmark Bookmark::read(StateReader& state) {
  Bookmark bookmark{std::string(state.bytes())};
  bookmark.positions.resize(state.length());
  for (Position& position : bookmark.positions) {
    position.next = state.integer();
    position.end = state.integer();
    StateReader::require(position.next >= 0 && position.end >= 0);
  }
  return bookmark;
}

}  // namespace storm::kafka
