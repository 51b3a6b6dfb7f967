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
};

/// One result of an aggregation, such as `total: sum(price)`.
struct Computation {
  Field result;
  Function function = Function::Count;
  /// Absent for `count()`.
  std::optional<FieldRef> field;
  /// Of a percentile: from 0 to 100.
  double percent = 0;
  /// Of the least or greatest of untyped text. Only computations_of_task sets it.
  std::shared_ptr<UntypedOrder> order;

  /// Whether there are values that it cannot take.
  bool is_picky() const;
  /// Why it cannot take this value, which its `order` has surveyed, or nothing if it can.
  std::optional<std::string> objection(const Value& value) const;
};

/// For constructors: the planned computations, with what the tasks of the component share.
std::vector<Computation> computations_of_task(std::span<const Computation> planned, Context& context);

/// The state of one computation for each of many keys, which go by their numbers (see KeyTable).
/// Results do not depend on the order of the values or on how they were split and merged.
class Aggregator {
 public:
  virtual ~Aggregator() = default;

  /// Keys that this adds have seen nothing. `resize(0)` forgets all.
  virtual void resize(size_t keys) = 0;
  /// `values[i]`, to which there is no objection, belongs to key `ids[i]`. `count()` needs no values.
  virtual void add(std::span<const Value> values, std::span<const uint32_t> ids) = 0;
  /// Adds key i of another aggregator of the same computation to key `ids[i]`.
  virtual void merge(const Aggregator& other, std::span<const uint32_t> ids) = 0;
  /// Undoes such a merge. Gives false, having done nothing, if this computation cannot.
  virtual bool retract(const Aggregator& /*other*/, std::span<const uint32_t> /*ids*/) { return false; }

  /// Long text refers to the aggregator. Throws a RunError if an int overflows.
  virtual Value result(uint32_t id) const = 0;

  /// A key's state as one value, kept by `store`, and the way to merge such values. Checkpoints hold them.
  virtual Value save(uint32_t id, TextStore& store) const = 0;
  virtual void restore(std::span<const Value> saved, std::span<const uint32_t> ids) = 0;

  /// Roughly the memory that it holds.
  virtual size_t bytes() const = 0;
};

/// The computation must outlive it.
std::unique_ptr<Aggregator> make_aggregator(const Computation& computation);

}  // namespace storm
