#pragma once

#include <map>
#include <memory>

#include "operators/kit/ranking/top_rows.h"
#include "operators/kit/sort/padded_bytes.h"
#include "operators/kit/windows/gathering.h"

namespace storm {

struct RankingPlan {
  Gathering gathering;
  /// Those that it emits, but for the bounds of its own windows. Positions are among these.
  std::vector<FieldRef> fields;
  std::vector<RankedField> sort;
  std::vector<FieldRef> by;
  TopRows::Limit limit;
  bool with_rank = false;
};

/// What one task of a ranker makes of its rows. Its keys are the groups' sort keys.
class Ranking final : public Summarizer {
 public:
  Ranking(const RankingPlan& plan, Context& context);

  std::unique_ptr<KeyStates> make_states() override;
  bool is_key(const Value& key) const override { return key.is_text(); }
  std::optional<bool> inherits(Heir& heir, const Value& key, std::string_view saved) override;
  bool orders_keys() const override { return true; }

  Rows prepare(const Rows& rows) override;
  size_t count_sound(const Rows& rows) const override;
  void reject(const Rows& row) override;
  std::span<const Value> keys_of(const Rows& rows) override;
  void add(KeyStates& states, const Rows& rows, std::span<const uint32_t> ids) override;

  Coroutine emit(Scope window, const StateTable& keys, Output& out) override;
  Coroutine emit_key(Scope window, const Value& key, const KeyStates& states, uint32_t id,
                     Output& out) override;

  void save(StateWriter& state) override;
  void restore(StateReader& state) override;
  Position restore_version_1(StateReader& state, KeyedStore& store) override;

 private:
  using By = UntypedOrder::By;
  class Groups;

  // NOLINTNEXTLINE(bugprone-exception-escape): as TopRows.
  struct Group {
    TopRows top;
    /// Words for null, such as `NA`, are null unless their field turns out to hold text. Until that is known,
    /// the rows with each choice of them have a top of their own.
    std::unique_ptr<std::map<std::string, TopRows>> undecided;

    /// In no order.
    std::vector<std::string_view> rows() const;
    size_t extra_bytes() const;
  };

  std::span<const Value> sort_column(const Rows& rows, size_t sort_field) const {
    return rows.column(plan_.fields[plan_.sort[sort_field].position]);
  }
  /// Adds `row_`. With `decides`, a field that has had no words by now holds numbers.
  void add_row(Group& group, bool decides = false);
  void unpack_row(std::string_view packed);
  /// The fields of `by` in `row_`.
  std::vector<Value> key_fields() const;
  /// From that place in `sorted_` until the stream is full. Gives the next.
  size_t emit_rows(Scope window, size_t place, Emitter& stream);
  /// Those of the first keys that fit the stream whole. Gives their number.
  size_t emit_small_groups(Scope window, const Groups& groups, std::span<const uint32_t> ids,
                           Emitter& stream);

  const RankingPlan& plan_;
  Context& context_;
  RankOrder order_;
  std::vector<Value> row_;
  std::vector<Value> emitted_;
  std::vector<const RankedRow*> sorted_;
  Buffer<Value> keys_;
  std::string key_bytes_;
  Buffer<size_t> key_ends_;
  PaddedBytes packed_;
};

}  // namespace storm
