#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "engine/api/context.h"
#include "engine/tuple/bytes.h"

namespace storm {

/// Whether a field with untyped text is put in order as numbers or as text: as numbers if any of its values
/// spells one, and then other words are bad records. All tasks of a component share it.
class UntypedOrder {
 public:
  enum class By : uint8_t { Undecided, Number, Text };

  explicit UntypedOrder(std::string field) : field_(std::move(field)) {}

  By by() const { return by_; }

  /// Looks at values before they are taken. Words that have been taken cannot be set aside any more, so a
  /// number behind them throws a RunError. `place_of(i)` is as Context::place_of.
  template <typename Place>
  void survey(std::span<const Value> values, Place place_of) {
    if (by() == By::Number) return;
    const size_t telling = find_telling(values);
    if (telling < values.size()) decide(values[telling], place_of(telling));
  }

  /// Why a value that has been surveyed is a bad record, if it is.
  std::optional<std::string> objection(const Value& value) const;

  /// Takes note of a value that another task or an earlier run has taken. Throws a RunError for a mix.
  void adopt(const Value& value);

  /// Of a field that may have none, in this run or the other.
  static void save(UntypedOrder* order, ByteWriter& state);
  static void restore(UntypedOrder* order, ByteReader& state);

 private:
  /// The first number, or else the first word if nothing is decided yet, or else the end.
  size_t find_telling(std::span<const Value> values) const;
  void decide(const Value& value, const std::string& place);
  std::string describe_mix(const Value& value) const;

  std::string field_;
  std::mutex mutex_;
  /// The value that decided, for messages. It is written once, before `by_`.
  std::string witness_;
  std::atomic<By> by_ = By::Undecided;
};

/// For constructors: the order that all tasks of the component share for this field.
std::shared_ptr<UntypedOrder> shared_order(const std::string& field, Context& context);

}  // namespace storm
