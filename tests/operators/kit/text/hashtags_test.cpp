#include "operators/kit/text/hashtags.h"

#include "operators/kit/text/hashtag_finder.h"
#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

TEST_CASE("HashtagFinder finds the tags of plain_hashtags") {
  const std::vector<std::string> parts = {
      " #", " #", "#", " ",   "\t",   "a", "Z",       "7",      "_",  "é", "e\u0301", "Σ",    "\u200D", "🌩",
      "@",  "[",  ",", "://", "www.", ">", "abcdefg", "\u3000", "＃", "·", "\uFE0F",  ".io/", ":",      "～"};
  HashtagFinder finder;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    std::vector<std::string> texts(dice.below(8));
    std::vector<Value> values;
    std::vector<std::pair<std::string, size_t>> expected;
    for (std::string& text : texts) {
      for (size_t count = dice.below(25); count > 0; --count) text += dice.pick(parts);
      for (size_t count = dice.one_in(8) ? 200 : 0; count > 0; --count)
        text += " #t" + std::to_string(dice.below(99));
      for (const std::string& tag : plain_hashtags(text)) expected.emplace_back(tag, values.size());
      values.push_back(text.empty() ? Value() : Value::of_text(text));
    }
    TextStore store;
    std::vector<std::pair<std::string, size_t>> found;
    for (const auto& [tag, parent] : finder.find(values, store)) found.emplace_back(tag.as_text(), parent);
    CAPTURE(seed, texts);
    REQUIRE(found == expected);
  }
}

}  // namespace
}  // namespace storm::test
