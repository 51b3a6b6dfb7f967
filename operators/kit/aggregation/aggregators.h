#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "engine/api/rows.h"
#include "operators/kit/state/untyped_order.h"

namespace storm {

enum class Function : uint8_t {
  /// Of rows, or of the values of a field that are not null or empty.
  Count,
  /// A counter's sum of whole numbers.
  Weigh,
  Sum,
  Mean,
  Min,
  Max,
  Distinct,
  Percentile,
  /// The standard deviation of a sample.
  Deviation,
  MinBy,
  MaxBy,
};

/// One result of an aggregation, such as `total: sum(price)`.
struct Computation {
  Field result;
  Function function = Function::Count;
  /// Absent for `count()`. Of MinBy and MaxBy, the one that they go by.
  std::optional<FieldRef> field;
  /// Of a percentile: from 0 to 100.
  double percent = 0;
  /// Of the least or greatest of untyped text. Only computations_of_task sets it.
  std::shared_ptr<UntypedOrder> order;
  /// Of MinBy and MaxBy: a column of lists, each of that field's value and the one to give.
  std::optional<FieldRef> pairs;

  bool picks_by_key() const { return function == Function::MinBy || function == Function::MaxBy; }
  /// The column that its Aggregator is given.
  const std::optional<FieldRef>& taken() const { return pairs ? pairs : field; }

  /// Whether there are values that it cannot take.
  bool may_reject() const;
  /// Why it cannot take this value, which its `order` has surveyed, or nothing if it can.
  std::optional<std::string> objection(const Value& value) const;
};

/// For constructors: the planned computations, with what the tasks of the component share.
std::vector<Computation> computations_of_task(std::span<const Computation> planned, Context& context);

/// Rejects the row if a computation objects to it, and says whether.
bool reject_objectionable(std::span<const Computation> computations, const Rows& rows, size_t row,
                          Context& context);

/// What one computation gives for each of many keys, which go by their numbers (see KeyTable).
class Results {
 public:
  virtual ~Results() = default;
  /// Keys that this adds have seen nothing.
  virtual void resize(size_t keys) = 0;
  /// Long text is valid until the next call. Throws a RunError if an int overflows.
  virtual Value result(uint32_t id) const = 0;
  /// Roughly the memory that it holds.
  virtual size_t bytes() const = 0;
};

/// Its results do not depend on the order of the values or on how they were split and merged.
class Aggregator : public Results {
 public:
  /// As KeyStates.
  virtual void reset(uint32_t id) = 0;
  virtual void renumber(uint32_t from, uint32_t to) = 0;

  /// `values[i]`, to which there is no objection, belongs to key `ids[i]`. `count()` needs no values.
  virtual void add(std::span<const Value> values, std::span<const uint32_t> ids) = 0;
  /// Adds key i of another aggregator of the same computation to key `ids[i]`.
  virtual void merge(const Aggregator& other, std::span<const uint32_t> ids) = 0;

  /// Appends a key's state as one packed value, and merges such values. Checkpoints hold them.
  virtual void save(uint32_t id, std::string& out) const = 0;
  virtual void restore(std::span<const Value> saved, std::span<const uint32_t> ids) = 0;
};

/// Of a window that moves over panes. A pane costs the same to enter and leave however many others there are.
class SlidingAggregator : public Results {
 public:
  /// Key i of the pane is key `ids[i]`. It must stay as it is until it has left, as panes do in turn.
  virtual void enter(const Aggregator& pane, std::span<const uint32_t> ids) = 0;
  virtual void leave(const Aggregator& pane, std::span<const uint32_t> ids) = 0;
};

/// The computation must outlive them.
std::unique_ptr<Aggregator> make_aggregator(const Computation& computation);
std::unique_ptr<SlidingAggregator> make_sliding_aggregator(const Computation& computation);

}  // namespace storm
