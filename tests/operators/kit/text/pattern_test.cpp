#include "operators/kit/text/pattern.h"

#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

TEST_CASE("a Pattern finds what a plain search does") {
  const std::vector<std::string> parts = {"a", "b", "ab",  "é",   "(a)", "(b|ab)", "a*",   "b?",    "(.)",
                                          "^", "$", "\\b", "\\B", "|",   "(?i)",   "(?m)", "[^a]+", "\n"};
  Dice dice(1);
  for (int round = 0; round < 1500; ++round) {
    std::string written;
    for (size_t count = 1 + dice.below(4); count > 0; --count) written += dice.pick(parts);
    const Pattern pattern(written);
    for (int attempt = 0; attempt < 30; ++attempt) {
      std::string text;
      for (size_t count = dice.below(7); count > 0; --count)
        text += dice.pick<std::string>({"a", "b", "A", " ", "é", "\n"});
      const int groups = 1 + pattern.compiled().NumberOfCapturingGroups();
      std::vector<re2::StringPiece> found(static_cast<size_t>(groups));
      std::vector<re2::StringPiece> expected(found.size());
      const bool matches =
          pattern.compiled().Match(text, 0, text.size(), RE2::UNANCHORED, expected.data(), groups);
      CAPTURE(written, text);
      REQUIRE(pattern.find_in(text, found) == matches);
      for (size_t i = 0; matches && i < found.size(); ++i)
        REQUIRE((found[i].data() == expected[i].data() && found[i].size() == expected[i].size()));
    }
  }
}

}  // namespace
}  // namespace storm::test
