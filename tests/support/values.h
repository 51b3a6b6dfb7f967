#pragma once

#include <deque>
#include <string>
#include <vector>

#include "engine/tuple/value.h"
#include "tests/support/run.h"

namespace storm::test {

/// Random values of every kind, rich in edge cases. Their text lives as long as this does.
class RandomValues {
 public:
  explicit RandomValues(uint64_t seed) : dice_(seed) {}

  Value next();
  std::vector<Value> next(size_t count);

 private:
  Value text();
  Value nested();

  Dice dice_;
  std::deque<std::string> texts_;
};

}  // namespace storm::test
