#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/base/errors.h"
#include "engine/base/paged_vector.h"
#include "engine/base/text.h"
#include "engine/tuple/bytes.h"
#include "engine/tuple/encoding.h"
#include "operators/kit/aggregation/aggregators.h"
#include "operators/kit/aggregation/deviation.h"
#include "operators/kit/aggregation/distinct_values.h"
#include "operators/kit/aggregation/exact_sum.h"
#include "operators/kit/aggregation/percentiles.h"
#include "operators/kit/aggregation/pick_state.h"
#include "operators/kit/types/untyped.h"

namespace storm::aggregators {

/// More than any run counts one by one, and yet far from overflowing.
constexpr int64_t kMostCounted = int64_t{1} << 53;

inline bool is_blank(const Value& value) {
  constexpr uint64_t kOfEmptyText = uint64_t{Value::kInlineTag} << 56;
  return (value.high_bits() & ~kOfEmptyText) == 0;
}

/// Of a value that spells a number or null, with too many digits rounded.
inline Value nearest_number(const Value& value) {
  const Value number = as_number(value).value_or(Value());
  return number.is_text() ? parse_number(number.as_text()).value_or(Value()) : number;
}

[[noreturn]] inline void overflow(const Computation& computation) {
  throw RunError(fmt::format("{} overflows an int of 64 bits", quote(computation.result.name)));
}

class Counts final : public Aggregator {
 public:
  explicit Counts(const Computation& computation) : computation_(computation) {}

  void resize(size_t keys) override { counts_.resize(keys, 0); }
  void reset(uint32_t id) override { counts_[id] = 0; }
  void renumber(uint32_t from, uint32_t to) override { counts_[to] = counts_[from]; }

  void add(std::span<const Value> values, std::span<const uint32_t> ids) override {
    if (!computation_.field) {
      int64_t* counts = counts_.data();
      for (const uint32_t id : ids) ++counts[id];
      return;
    }
    if (computation_.function == Function::Count) {
      for (size_t i = 0; i < ids.size(); ++i) add_to(ids[i], is_blank(values[i]) ? 0 : 1);
      return;
    }
    for (size_t i = 0; i < ids.size(); ++i) {
      if (!is_blank(values[i])) add_to(ids[i], as_key(nearest_number(values[i])).as_int());
    }
  }

  void merge(const Aggregator& other, std::span<const uint32_t> ids) override {
    for (size_t i = 0; i < ids.size(); ++i) add_to(ids[i], static_cast<const Counts&>(other).counts_[i]);
  }

  void retract(const Counts& other, std::span<const uint32_t> ids) {
    for (size_t i = 0; i < ids.size(); ++i) {
      if (__builtin_sub_overflow(counts_[ids[i]], other.counts_[i], &counts_[ids[i]])) overflow(computation_);
    }
  }

  Value result(uint32_t id) const override { return Value::of_int(counts_[id]); }
  void save(uint32_t id, std::string& out) const override { pack(out, result(id)); }

  void restore(std::span<const Value> saved, std::span<const uint32_t> ids) override {
    for (size_t i = 0; i < ids.size(); ++i) {
      add_to(ids[i], saved[i].as_int());
      ByteReader::require(computation_.field || counts_[ids[i]] < kMostCounted);
    }
  }

  size_t bytes() const override { return counts_.size() * sizeof(int64_t); }

 private:
  void add_to(uint32_t id, int64_t amount) {
    if (__builtin_add_overflow(counts_[id], amount, &counts_[id])) overflow(computation_);
  }

  const Computation& computation_;
  Buffer<int64_t> counts_;
};

// A State is what one key has seen. It takes values that are not blank, and merges with another or with the
// bytes that another saved.

/// The State of a summary that needs no computation to merge.
template <typename Summary>
struct Summarizing : Summary {
  void merge(const Summary& other, const Computation& /*computation*/) { Summary::merge(other); }
  void restore(std::string_view bytes, const Computation& /*computation*/) {
    Summary::merge(Summary::restore(bytes));
  }
};

struct SumState : Summarizing<ExactSum> {
  void add(const Value& value, const Computation& /*computation*/) {
    // Text is added by its own digits, which may be more than a float has.
    if (value.is_int() ||
        (value.is_float() ? !std::isnan(value.as_float()) : value.is_text() && !spells_null(value.as_text())))
      ExactSum::add(value);
  }

  Value result(const Computation& computation) const {
    if (terms() == 0) return {};
    if (computation.function == Function::Mean) return Value::of_float(mean());
    const std::optional<Value> sum = total();
    if (!sum) overflow(computation);
    return *sum;
  }
};

struct DistinctState : Summarizing<DistinctValues> {
  void add(const Value& value, const Computation& /*computation*/) { DistinctValues::add(value); }
  Value result(const Computation& /*computation*/) const {
    return Value::of_int(static_cast<int64_t>(count()));
  }
};

struct PercentileState : Summarizing<Percentiles> {
  void add(const Value& value, const Computation& /*computation*/) {
    if (const Value number = value.is_int() ? value : nearest_number(value); !number.is_null())
      Percentiles::add(number);
  }
  Value result(const Computation& computation) const { return at(computation.percent); }
};

struct DeviationState : Summarizing<Deviation> {
  void add(const Value& value, const Computation& /*computation*/) {
    if (const Value number = nearest_number(value); !number.is_null()) Deviation::add(number);
  }
  Value result(const Computation& /*computation*/) const { return of_sample(); }
};

/// Words for null, such as `NA`, count only if the field turns out to hold text. So the best of them is kept
/// apart, behind the best of the other values.
template <bool kGreatest>
class ExtremeState {
 public:
  void add(const Value& value, const Computation& computation) {
    if (!loses_at_a_glance(value)) weigh(value, computation);
  }

  void merge(const ExtremeState& other, const Computation& computation) {
    for (const Value& value : other.unpacked()) {
      if (!value.is_null()) add(value, computation);
    }
  }

  void restore(std::string_view bytes, const Computation& computation) {
    for (ByteReader in(bytes); !in.empty();) {
      const Value value = in.field();
      if (value.is_null()) continue;
      if (computation.order) computation.order->adopt(value);
      // A checkpoint may hold a number for the text that spelled it.
      const std::string text = holds_typed_text(computation.field->type) ? to_text(value) : "";
      add(text.empty() ? value : Value::of_text(text), computation);
    }
  }

  Value result(const Computation& computation) const {
    const auto [best, null_word] = unpacked();
    const bool of_text = !null_word.is_null() && computation.order->by() == UntypedOrder::By::Text;
    return of_text && beats(null_word, best, false) ? null_word : best;
  }

  void save(std::string& out) const { out = packed_; }
  size_t extra_bytes() const { return packed_.size(); }

 private:
  /// True of most values that do not count.
  bool loses_at_a_glance(const Value& value) const {
    if (value.high_bits() != short_best_.high_bits()) return false;
    if (!value.is_int()) return value.low_bits() == short_best_.low_bits();
    return kGreatest ? value.as_int() <= short_best_.as_int() : value.as_int() >= short_best_.as_int();
  }

  void weigh(const Value& value, const Computation& computation) {
    auto [best, null_word] = unpacked();
    const bool is_numeric = computation.order || value.is_number();
    const std::optional<Value> number = as_number(is_numeric ? value : Value());
    const bool by_value = is_numeric && number.has_value();
    const Value candidate = by_value ? number.value_or(Value()) : value;
    if (candidate.is_null()) {
      if (!value.is_text() || !beats(value, null_word, false)) return;
      null_word = value;
    } else {
      if (!beats(candidate, best, by_value)) return;
      best = candidate;
    }
    short_best_ = best.is_view() ? Value() : best;
    std::string packed;
    pack(packed, best);
    if (!null_word.is_null()) pack(packed, null_word);
    packed_ = std::move(packed);
  }

  static bool beats(const Value& value, const Value& best, bool as_numbers) {
    if (best.is_null()) return true;
    const std::weak_ordering order = as_numbers ? compare_numbers(value, best) : compare(value, best);
    if (std::is_neq(order)) return std::is_gt(order) == kGreatest;
    // Of 1 and 1.0 the int wins, and of 0.0 and -0.0 the first, whichever came earlier.
    return best.is_float() && (value.is_int() || value.low_bits() < best.low_bits());
  }

  std::array<Value, 2> unpacked() const {
    std::array<Value, 2> values;
    std::string_view bytes = packed_;
    for (size_t i = 0; !bytes.empty(); ++i) values[i] = unpack(bytes);
    return values;
  }

  std::string packed_;
  /// Null if that is a view.
  Value short_best_;
};

template <typename State>
class StateByKey final : public Aggregator {
 public:
  explicit StateByKey(const Computation& computation) : computation_(computation) {}

  void resize(size_t keys) override {
    for (size_t id = keys; id < states_.size(); ++id) extra_bytes_ -= states_[id].extra_bytes();
    states_.resize(keys);
  }

  void reset(uint32_t id) override {
    change(id, [](State& state) { state = State(); });
  }
  void renumber(uint32_t from, uint32_t to) override { std::swap(states_[from], states_[to]); }
  const State& state(size_t id) const { return states_[id]; }

  void add(std::span<const Value> values, std::span<const uint32_t> ids) override {
    for (size_t first = 0; first < ids.size(); first += kBlockRows)
      add_block(values.subspan(first), ids.subspan(first, std::min(kBlockRows, ids.size() - first)));
  }

  void merge(const Aggregator& other, std::span<const uint32_t> ids) override {
    const PagedVector<State>& others = static_cast<const StateByKey&>(other).states_;
    for (size_t i = 0; i < ids.size(); ++i)
      change(ids[i], [&](State& state) { state.merge(others[i], computation_); });
  }

  Value result(uint32_t id) const override { return states_[id].result(computation_); }

  void save(uint32_t id, std::string& out) const override {
    std::string bytes;
    states_[id].save(bytes);
    pack(out, Value::of_text(bytes));
  }

  void restore(std::span<const Value> saved, std::span<const uint32_t> ids) override {
    for (size_t i = 0; i < ids.size(); ++i) {
      ByteReader::require(saved[i].is_text());
      change(ids[i], [&](State& state) { state.restore(saved[i].as_text(), computation_); });
    }
  }

  size_t bytes() const override { return states_.size() * sizeof(State) + extra_bytes_; }

 private:
  static constexpr size_t kBlockRows = 128;

  /// In passes, so that cache misses overlap and no branch depends on where a condition has left a blank.
  void add_block(std::span<const Value> values, std::span<const uint32_t> ids) {
    std::array<uint8_t, kBlockRows> all_rows;
    size_t count = 0;
    for (size_t row = 0; row < ids.size(); ++row) {
      all_rows[count] = static_cast<uint8_t>(row);
      count += is_blank(values[row]) ? 0 : 1;
    }
    const std::span<const uint8_t> rows(all_rows.data(), count);
    constexpr size_t kCachedKeys = 1024;
    for (size_t i = 0; states_.size() > kCachedKeys && i < count; ++i)
      __builtin_prefetch(&states_[ids[rows[i]]]);
    if constexpr (requires(const State& state) { state.prefetch(Value()); }) {
      for (const size_t row : rows) states_[ids[row]].prefetch(values[row]);
    }
    for (const size_t row : rows)
      change(ids[row], [&](State& state) { state.add(values[row], computation_); });
  }

  template <typename Change>
  void change(uint32_t id, Change apply) {
    extra_bytes_ -= states_[id].extra_bytes();
    apply(states_[id]);
    extra_bytes_ += states_[id].extra_bytes();
  }

  const Computation& computation_;
  PagedVector<State> states_;
  size_t extra_bytes_ = 0;
};

}  // namespace storm::aggregators
