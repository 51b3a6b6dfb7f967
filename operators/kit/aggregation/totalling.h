#pragma once

#include <map>

#include "operators/kit/aggregation/aggregation.h"
#include "operators/kit/aggregation/top_counts.h"
#include "operators/kit/aggregation/totals.h"
#include "operators/kit/state/look_alikes.h"

namespace storm {

/// What one task of an Aggregation makes of its rows.
class Totalling final : public Summarizer {
 public:
  Totalling(const Aggregation& aggregation, Context& context);

  std::unique_ptr<KeyStates> make_states() override { return std::make_unique<Totals>(computations_); }
  bool is_key(const Value& key) const override { return key_.is_key(key); }
  std::optional<bool> inherits(Heir& heir, const Value& key, std::string_view /*saved*/) override {
    return key_.is_inherited(heir, key);
  }

  Rows prepare(const Rows& given) override;
  size_t count_sound(const Rows& rows) const override;
  void reject(const Rows& row) override { reject_objectionable(computations_, row, 0, context_); }
  std::span<const Value> keys_of(const Rows& rows) override { return key_.of(rows); }
  void add(KeyStates& states, const Rows& rows, std::span<const uint32_t> ids) override;

  Coroutine emit(Scope window, const StateTable& keys, Output& out) override;
  Coroutine end_windows(Output& out) override;
  Coroutine emit_key(Scope window, const Value& key, const KeyStates& states, uint32_t id,
                     Output& out) override;
  Coroutine emit_for_nothing(Output& out) override;
  std::unique_ptr<Slider> make_slider() override;
  /// For a combiner.
  void emit_partial(Scope pane, const StateTable& keys, uint32_t id, Emitter& stream);

  void save(StateWriter& state) override;
  void restore(StateReader& state) override;
  Position restore_version_1(StateReader& state, KeyedStore& store) override;

 private:
  class Sliding;

  bool are_partials(const Rows& rows) const {
    return aggregation_.gathering.feeds[rows.input()] == Gathering::Feed::Partials;
  }
  Coroutine emit(Scope window, std::span<const Value> keys, std::vector<const Results*> results,
                 Buffer<uint32_t> ids, Output& out);
  /// Writes the bounds, if there are windows, and the key's fields to `row_`, and gives the rest of that.
  std::span<Value> begin_row(Scope window, const Value& key);

  const Aggregation& aggregation_;
  Context& context_;
  std::vector<Computation> computations_;
  KeyColumns key_;
  LookAlikes look_alikes_;
  std::optional<DerivedColumns> derived_;
  /// Of the windows that are being closed.
  std::map<Scope, TopCounts> tops_;
  std::vector<Value> row_;
  std::string saved_;
};

}  // namespace storm
