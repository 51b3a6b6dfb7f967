#pragma once

#include "operators/kit/state/keyed_bolt.h"

namespace storm {

/// A task that gathers the rows of each key in sessions. It gets them in order of time, so a key has only one
/// that is open, and its expiry is the end of that.
class SessionBolt : public KeyedBolt {
 public:
  Horizon held() const override { return {.starts = starts_.earliest()}; }
  int64_t settled(int64_t closed) const override { return std::min(closed, starts_.earliest()); }
  void resume(int64_t written) override { written_ = std::max(written_, written); }
  void save(StateWriter& state) override;
  void restore(StateReader& state) override;

 protected:
  /// Of the layout, only the keys and their states count.
  SessionBolt(const KeyedPlan& plan, const WindowSpec& window, const KeyedStore::Layout& layout,
              Context& context);

  virtual void add(KeyStates& states, const Rows& rows, size_t side, std::span<const uint32_t> ids) = 0;
  virtual Coroutine emit(Scope session, const Value& key, const KeyStates& states, uint32_t id,
                         Output& out) = 0;
  void clear_sessions();

 private:
  Coroutine take(const Rows& rows, size_t side, std::span<const uint32_t> ids, Output& out) final;
  Coroutine fire(int64_t due, uint32_t id, Output& out) final;
  void hold_again(int64_t due, uint32_t id) final;

  int64_t gap_;
  /// Of the open sessions, rounded down so that there are few.
  TimeCounts starts_;
  int64_t written_ = kBeforeAllTime;
};

}  // namespace storm
