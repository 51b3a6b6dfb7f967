#pragma once

#include <random>
#include <string>
#include <vector>

#include "engine/runtime/task/environment.h"
#include "engine/stats/stats.h"
#include "operators/builtins.h"
#include "tests/support/temp_folder.h"

namespace storm::test {

/// The plan of a topology. If it has errors, throws them.
Plan plan_of(const std::string& yaml, const Registry& registry);

struct RunHow {
  /// As `--input` takes them.
  std::vector<std::string> inputs;
  size_t threads = 2;
  RunSettings settings;
};

struct Ran {
  std::string out;
  /// The warnings and notes of the run, a line each.
  std::string log;
  RunStats stats;

  std::vector<std::string> lines() const;
  std::vector<std::string> sorted_lines() const;
  const ComponentStats& of(const std::string& id) const;
};

const Registry& builtins();

/// Runs a topology in this process, on threads. Throws what the run throws.
Ran run(const std::string& yaml, const RunHow& how = {}, const Registry& registry = builtins());

/// Seeded choices for property tests.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  /// Both ends included.
  int64_t between(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(engine_() % (static_cast<uint64_t>(most - least) + 1));
  }
  size_t below(size_t count) { return engine_() % count; }
  bool one_in(size_t count) { return below(count) == 0; }
  template <typename T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace storm::test
