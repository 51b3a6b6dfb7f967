#pragma once

#include "tests/support/catch.h"
#include "tests/support/chosen_target.h"

namespace storm::test {

/// Calls `check` once with each set of vector instructions that this processor has.
template <typename Check>
void on_every_target(Check check) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    INFO("target " << hwy::TargetName(target));
    const ChosenTarget chosen(target);
    check();
  }
}

}  // namespace storm::test
