#pragma once

#include <hwy/targets.h>

namespace storm::test {

/// Has Highway use one set of vector instructions while it lasts.
class ChosenTarget {
 public:
  explicit ChosenTarget(int64_t target) { choose(target); }
  ChosenTarget(const ChosenTarget&) = delete;
  ChosenTarget& operator=(const ChosenTarget&) = delete;
  ~ChosenTarget() { choose(0); }

 private:
  static void choose(int64_t target) {
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().Update(hwy::SupportedTargets());
  }
};

}  // namespace storm::test
