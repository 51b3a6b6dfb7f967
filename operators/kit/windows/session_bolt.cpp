#include "operators/kit/windows/session_bolt.h"

#include "engine/api/saved_time.h"
#include "engine/tuple/encoding.h"

namespace storm {
namespace {

constexpr int64_t kStartGrain = 1000;

/// Other states, each with the time of its first row.
class SessionStates final : public KeyStates {
 public:
  explicit SessionStates(std::unique_ptr<KeyStates> inner) : inner_(std::move(inner)) {}

  KeyStates& inner() { return *inner_; }
  int64_t& start(uint32_t id) { return starts_[id]; }

  void resize(size_t keys) override {
    inner_->resize(keys);
    starts_.resize(keys, 0);
  }
  void reset(uint32_t id) override { inner_->reset(id); }
  void renumber(uint32_t from, uint32_t to) override {
    inner_->renumber(from, to);
    starts_[to] = starts_[from];
  }
  void save(uint32_t id, std::string& out) const override {
    pack_unsigned(out, to_zigzag(starts_[id]));
    inner_->save(id, out);
  }
  void load(uint32_t id, std::string_view saved) override {
    ByteReader in(saved);
    starts_[id] = saved_finite_time(in);
    inner_->load(id, in.rest());
  }
  size_t bytes() const override { return inner_->bytes() + starts_.size() * sizeof(int64_t); }

 private:
  std::unique_ptr<KeyStates> inner_;
  Buffer<int64_t> starts_;
};

KeyedStore::Layout with_starts(const KeyedStore::Layout& inner) {
  return {[make = inner.make_states] { return std::make_unique<SessionStates>(make()); }, inner.is_key,
          [inherits = inner.inherits](Heir& heir, const Value& key, std::string_view saved) {
            ByteReader in(saved);
            if (!in.empty()) saved_finite_time(in);
            return inherits(heir, key, in.rest());
          }};
}

}  // namespace

SessionBolt::SessionBolt(const KeyedPlan& plan, const WindowSpec& window, const KeyedStore::Layout& layout,
                         Context& context)
    : KeyedBolt(plan, with_starts(layout), context), gap_(window.length) {}

Coroutine SessionBolt::take(const Rows& rows, size_t side, std::span<const uint32_t> ids, Output& /*out*/) {
  auto& states = table().states<SessionStates>();
  for (const uint32_t id : ids) {
    if (!lasts_until(id, now())) {
      states.start(id) = now();
      starts_.add(round_down(now(), kStartGrain));
      set_timer(now() + gap_, id);
    }
    table().keep_until(id, now() + gap_);
  }
  add(states.inner(), rows, side, ids);
  return {};
}

/// A session has one timer, which is put off when it comes too early rather than with every row.
Coroutine SessionBolt::fire(int64_t due, uint32_t id, Output& out) {
  const int64_t end = table().expiry(id);
  if (end > due && end != kAfterAllTime) set_timer(end, id);
  if (end != due) co_return;
  auto& states = table().states<SessionStates>();
  const Scope session{end, states.start(id)};
  if (end >= written_) co_await emit(session, table().key(id), states.inner(), id, out);
  starts_.remove(round_down(session.start, kStartGrain));
  table().erase(id);
}

void SessionBolt::hold_again(int64_t /*due*/, uint32_t id) {
  if (table().expiry(id) != kBeforeAllTime)
    starts_.add(round_down(table().states<SessionStates>().start(id), kStartGrain));
}

void SessionBolt::clear_sessions() {
  clear();
  starts_ = {};
}

void SessionBolt::save(StateWriter& state) {
  KeyedBolt::save(state);
  starts_.save(state);
}

void SessionBolt::restore(StateReader& state) {
  KeyedBolt::restore(state);
  starts_.restore(state);
}

}  // namespace storm
