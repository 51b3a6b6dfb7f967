#include "operators/keyed/aggregators.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "engine/data/bytes.h"
#include "engine/data/encoding.h"
#include "engine/data/errors.h"
#include "engine/data/text.h"
#include "operators/keyed/exact_sum.h"

namespace storm {
namespace {

/// More than any run counts one by one, and yet far from overflowing.
constexpr int64_t kMostCounted = int64_t{1} << 53;

bool is_blank(const Value& value) {
  return value.is_null() || (value.is_text() && value.as_text().empty());
}

/// Numeric text as its number, unless that is an int too long to hold, such as an id.
Value numeric(const Value& value) {
  const std::optional<Value> number = value.is_text() ? number_in(value) : std::nullopt;
  if (!number || (number->is_float() && value.as_text().find_first_of(".eE") == std::string_view::npos))
    return value;
  return *number;
}

[[noreturn]] void overflow(const Computation& computation) {
  throw RunError(fmt::format("{} overflows an int of 64 bits", quote(computation.result.name)));
}

class Counts final : public Aggregator {
 public:
  explicit Counts(const Computation& computation) : computation_(computation) {}

  void resize(size_t keys) override { counts_.resize(keys, 0); }

  void add(std::span<const Value> values, std::span<const uint32_t> ids) override {
    if (!computation_.field) {
      int64_t* counts = counts_.data();
      for (const uint32_t id : ids) ++counts[id];
      return;
    }
    for (size_t i = 0; i < ids.size(); ++i) {
      if (is_blank(values[i])) continue;
      add_to(ids[i], computation_.function == Function::Count ? 1 : as_key(numeric(values[i])).as_int());
    }
  }

  void merge(const Aggregator& other, std::span<const uint32_t> ids) override {
    for (size_t i = 0; i < ids.size(); ++i) add_to(ids[i], static_cast<const Counts&>(other).counts_[i]);
  }

  bool retract(const Aggregator& other, std::span<const uint32_t> ids) override {
    for (size_t i = 0; i < ids.size(); ++i) {
      int64_t& count = counts_[ids[i]];
      if (__builtin_sub_overflow(count, static_cast<const Counts&>(other).counts_[i], &count))
        overflow(computation_);
    }
    return true;
  }

  Value result(uint32_t id) const override { return Value::of_int(counts_[id]); }
  Value save(uint32_t id, TextStore& /*store*/) const override { return result(id); }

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

// A State is what one key has seen. It takes values that are not blank, merges with another, and is saved
// as bytes.

struct SumState : ExactSum {
  static SumState restore(std::string_view bytes) { return {ExactSum::restore(bytes)}; }

  Value result(const Computation& computation) const {
    if (terms() == 0) return {};
    if (computation.function == Function::Mean)
      return Value::of_float(nearest_float() / static_cast<double>(terms()));
    const std::optional<Value> sum = total();
    if (!sum) overflow(computation);
    return *sum;
  }
};

template <bool kGreatest>
class ExtremeState {
 public:
  void add(const Value& written) {
    const Value value = numeric(written);
    if (!packed_.empty()) {
      const std::weak_ordering order = compare(value, best());
      // Of 1 and 1.0 the int wins, and of 0.0 and -0.0 the first, whichever came earlier.
      const bool wins_tie = best().is_float() && (value.is_int() || value.low_bits() < best().low_bits());
      if (std::is_eq(order) ? !wins_tie : std::is_gt(order) != kGreatest) return;
    }
    packed_.clear();
    pack(packed_, value);
  }

  void merge(const ExtremeState& other) {
    if (!other.packed_.empty()) add(other.best());
  }
  Value result(const Computation& /*computation*/) const { return packed_.empty() ? Value() : best(); }
  void save(std::string& out) const { out = packed_; }
  static ExtremeState restore(std::string_view bytes) {
    ExtremeState state;
    if (bytes.empty()) return state;
    pack(state.packed_, ByteReader(bytes).field());
    return state;
  }
  size_t extra_bytes() const { return packed_.size(); }

 private:
  Value best() const {
    std::string_view bytes = packed_;
    return unpack(bytes);
  }

  std::string packed_;
};

class DistinctState {
 public:
  void add(const Value& value) {
    std::string packed;
    pack(packed, as_key(numeric(value)));
    insert(packed);
  }

  void merge(const DistinctState& other) {
    for (const std::string& packed : other.seen_) insert(packed);
  }
  Value result(const Computation& /*computation*/) const { return Value::of_int(std::ssize(seen_)); }
  void save(std::string& out) const {
    for (const std::string& packed : seen_) out += packed;
  }
  static DistinctState restore(std::string_view bytes) {
    DistinctState state;
    for (ByteReader in(bytes); !in.empty();) state.add(in.value());
    return state;
  }
  size_t extra_bytes() const { return bytes_; }

 private:
  void insert(const std::string& packed) {
    constexpr size_t kNodeBytes = 64;
    if (seen_.insert(packed).second) bytes_ += kNodeBytes + packed.size();
  }

  std::unordered_set<std::string> seen_;
  size_t bytes_ = 0;
};

/// Counts numbers in buckets that share their exponent and seven bits, and so span less than 0.8%.
/// The least of a bucket stands for all of it, so the result is a number that really occurred.
class PercentileState {
 public:
  void add(const Value& value) { add(number_in(value).value_or(value).as_number() + 0.0, 1); }

  void merge(const PercentileState& other) {
    for (const Bucket& bucket : other.buckets_) add(bucket.least, bucket.count);
  }

  /// By the nearest rank.
  Value result(const Computation& computation) const {
    int64_t total = 0;
    for (const Bucket& bucket : buckets_) total += bucket.count;
    double rank = computation.percent * static_cast<double>(total) / 100;
    for (const Bucket& bucket : buckets_) {
      rank -= static_cast<double>(bucket.count);
      if (rank < 1e-6) return as_key(Value::of_float(bucket.least));
    }
    return {};
  }

  void save(std::string& out) const {
    for (const Bucket& bucket : buckets_) {
      pack(out, Value::of_float(bucket.least));
      pack(out, Value::of_int(bucket.count));
    }
  }
  static PercentileState restore(std::string_view bytes) {
    PercentileState state;
    for (ByteReader in(bytes); !in.empty();) {
      state.buckets_.push_back({in.value().as_float(), in.value().as_int()});
      ByteReader::require(state.buckets_.back().count > 0 && state.buckets_.back().count < kMostCounted);
    }
    return state;
  }
  size_t extra_bytes() const { return buckets_.size() * sizeof(Bucket); }

 private:
  struct Bucket {
    double least;
    int64_t count;
  };

  /// Ascending as the numbers are, with NaN last.
  static int64_t bucket_of(double number) {
    constexpr int kDroppedBits = 52 - 7;
    const int64_t magnitude = std::bit_cast<int64_t>(std::abs(number)) >> kDroppedBits;
    return number < 0 ? -1 - magnitude : magnitude;
  }

  void add(double number, int64_t count) {
    const auto key = [](const Bucket& bucket) { return bucket_of(bucket.least); };
    auto found = std::ranges::lower_bound(buckets_, bucket_of(number), {}, key);
    if (found == buckets_.end() || key(*found) != bucket_of(number))
      found = buckets_.insert(found, {number, 0});
    found->least = std::min(found->least, number);
    found->count += count;
  }

  std::vector<Bucket> buckets_;
};

template <typename State>
class StateByKey final : public Aggregator {
 public:
  explicit StateByKey(const Computation& computation) : computation_(computation) {}

  void resize(size_t keys) override {
    states_.resize(keys);
    if (keys == 0) extra_bytes_ = 0;
  }

  void add(std::span<const Value> values, std::span<const uint32_t> ids) override {
    for (size_t i = 0; i < ids.size(); ++i) {
      if (!is_blank(values[i])) change(ids[i], [&](State& state) { state.add(values[i]); });
    }
  }

  void merge(const Aggregator& other, std::span<const uint32_t> ids) override {
    const std::vector<State>& others = static_cast<const StateByKey&>(other).states_;
    for (size_t i = 0; i < ids.size(); ++i) change(ids[i], [&](State& state) { state.merge(others[i]); });
  }

  Value result(uint32_t id) const override { return states_[id].result(computation_); }

  Value save(uint32_t id, TextStore& store) const override {
    std::string bytes;
    states_[id].save(bytes);
    return store.keep(bytes);
  }

  void restore(std::span<const Value> saved, std::span<const uint32_t> ids) override {
    for (size_t i = 0; i < ids.size(); ++i) {
      ByteReader::require(saved[i].is_text());
      change(ids[i], [&](State& state) { state.merge(State::restore(saved[i].as_text())); });
    }
  }

  size_t bytes() const override { return states_.size() * sizeof(State) + extra_bytes_; }

 private:
  template <typename Change>
  void change(uint32_t id, Change apply) {
    extra_bytes_ -= states_[id].extra_bytes();
    apply(states_[id]);
    extra_bytes_ += states_[id].extra_bytes();
  }

  const Computation& computation_;
  std::vector<State> states_;
  size_t extra_bytes_ = 0;
};

}  // namespace

bool Computation::is_picky() const {
  return function == Function::Weigh || function == Function::Sum || function == Function::Mean ||
         function == Function::Percentile;
}

std::optional<std::string> Computation::objection(const Value& value) const {
  if (value.is_int() || !field || !is_picky() || is_blank(value)) return std::nullopt;
  const bool whole = function == Function::Weigh;
  if (whole ? as_key(numeric(value)).is_int() : number_in(value).has_value()) return std::nullopt;
  return fmt::format("{} is {}, not a {}number", quote(field->name), describe(value), whole ? "whole " : "");
}

std::unique_ptr<Aggregator> make_aggregator(const Computation& computation) {
  switch (computation.function) {
    case Function::Count:
    case Function::Weigh:
      return std::make_unique<Counts>(computation);
    case Function::Sum:
    case Function::Mean:
      return std::make_unique<StateByKey<SumState>>(computation);
    case Function::Min:
      return std::make_unique<StateByKey<ExtremeState<false>>>(computation);
    case Function::Max:
      return std::make_unique<StateByKey<ExtremeState<true>>>(computation);
    case Function::Distinct:
      return std::make_unique<StateByKey<DistinctState>>(computation);
    case Function::Percentile:
      break;
  }
  return std::make_unique<StateByKey<PercentileState>>(computation);
}

}  // namespace storm
