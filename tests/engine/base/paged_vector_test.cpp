#include "engine/base/paged_vector.h"

#include <array>

#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

TEST_CASE("a PagedVector grows and shrinks as a vector does") {
  using Large = std::array<size_t, 5000>;
  constexpr size_t kPage = kHugePageBytes / sizeof(Large);
  Dice dice(1);
  PagedVector<Large> paged;
  std::vector<size_t> plain;
  for (size_t round = 1; round < 60; ++round) {
    plain.resize(dice.below(4) * kPage + dice.pick<size_t>({0, 1, kPage - 1}));
    paged.resize(plain.size());
    REQUIRE(paged.size() == plain.size());
    for (size_t i = 0; i < plain.size(); ++i) {
      REQUIRE(paged[i].back() == plain[i]);
      paged[i].back() = plain[i] = round * 1000 + i;
    }
  }
}

}  // namespace
}  // namespace storm::test
