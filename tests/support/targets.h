#pragma once

#include <hwy/targets.h>

#include "tests/support/catch.h"

namespace storm::test {

/// Calls `check` once with each set of vector instructions that this processor has.
template <typename Check>
void on_every_target(Check check) {
  struct Restore {
    ~Restore() { choose(0); }
    static void choose(int64_t target) {
      hwy::SetSupportedTargetsForTest(target);
      hwy::GetChosenTarget().Update(hwy::SupportedTargets());
    }
  } const restore;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    INFO("target " << hwy::TargetName(target));
    Restore::choose(target);
    check();
  }
}

}  // namespace storm::test
