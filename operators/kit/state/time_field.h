#pragma once

#include <atomic>
#include <memory>

#include "engine/api/context.h"
#include "engine/api/window.h"

namespace storm {

/// Makes sure that the field which a bolt goes by holds times in milliseconds.
class TimeField {
 public:
  /// For constructors.
  TimeField(const FieldRef& field, Context& context);

  /// The time of a row. Nothing if it has none, and so was rejected.
  std::optional<int64_t> of(const Rows& rows, size_t row) {
    const Value& time = rows.column(field_)[row];
    return (is_time(time) && unit_->trusted.load(std::memory_order_relaxed)) || check(rows, row)
               ? std::optional(time.as_int())
               : std::nullopt;
  }

  /// Whether its times are milliseconds whatever their size, as when an earlier run has taken some.
  bool is_trusted() const { return unit_->trusted; }
  void trust() { unit_->trusted = true; }

 private:
  /// Shared by the tasks: whether they have had a time that looks like milliseconds.
  struct Unit {
    std::atomic<bool> trusted = false;
  };

  bool check(const Rows& rows, size_t row);

  const FieldRef& field_;
  Context& context_;
  std::shared_ptr<Unit> unit_;
};

}  // namespace storm
