#pragma once

#include <array>
#include <bit>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/tuple/text_store.h"
#include "operators/kit/expression/steps.h"

namespace storm::lua {

/// What a kernel gives for a row that it leaves to Lua, as it does any that would fail. No field holds it.
constexpr auto kUndecided =
    std::bit_cast<Value>(std::array<uint64_t, 2>{2, Value::of_bool(false).high_bits()});

inline bool is_undecided(const Value& value) {
  return ((value.high_bits() ^ kUndecided.high_bits()) | (value.low_bits() ^ kUndecided.low_bits())) == 0;
}

/// As Lua has it: all but null and false.
inline bool is_true(const Value& value) {
  return ((value.high_bits() & ~kUndecided.high_bits()) | value.low_bits()) != 0;
}

/// Works out the steps of an expression a column at a time. Whatever it decides is what Lua would give.
class Kernel {
 public:
  /// So many values of every step stay in the processor's nearest caches.
  static constexpr size_t kMostRows = 512;

  /// The steps must outlive it. With none, it decides nothing.
  explicit Kernel(std::span<const Step> steps);

  /// There is a column for each parameter, whose values may be undecided too. The results are valid until the
  /// next call, and their bytes while the store and those of the arguments are.
  const Value* run(std::span<const Value* const> arguments, size_t rows, TextStore& store);

 private:
  void run_step(const Step& step, std::span<Value> out, TextStore& store);
  Value call(const Step& step, size_t row, TextStore& store);
  Value make_list(const Step& step, size_t row, TextStore& store);
  const Value* operand(const Step& step, size_t number) const { return results_[step.operands[number]]; }

  std::span<const Step> steps_;
  /// By step: where its results are, and its own room for them.
  std::vector<const Value*> results_;
  std::vector<std::vector<Value>> columns_;
  std::unique_ptr<Functions> functions_ = std::make_unique<Functions>();
  std::string room_;
};

}  // namespace storm::lua
