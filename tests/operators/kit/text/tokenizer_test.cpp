#include "operators/kit/text/tokenizer.h"

#include "tests/support/labelled_tokens.h"
#include "tests/support/run.h"
#include "tests/support/targets.h"

namespace storm::test {
namespace {

using Tokens = std::vector<std::string>;

std::string random_text(Dice& dice) {
  static const Tokens kEasy = {"a", "Z", "the", "Storm", "7", " ", " ", " ", ",", "'", "\t", "@", "[", "_"};
  static const Tokens kHard = {"’", "é",  "É",  "e\u0301", "\u0301", "Я",  "ё",      "Σ",      "ΟΣ", "İ",
                               "ß", "ẞ",  "Ⱥ",  "\u212A",  "×",      "中", "\u00A0", "\u2003", "😀", "𐐀",
                               "٣", "\v", "\r", "\u1100",  "\u1161", "—",  "\x7F",   "\x01"};
  const size_t hard_one_in = dice.pick<size_t>({2, 10, 1000});
  std::string text;
  for (size_t left = dice.below(dice.one_in(40) ? 8000 : 50); left > 0; --left) {
    text += dice.pick(dice.one_in(hard_one_in) ? kHard : kEasy);
  }
  if (dice.one_in(60)) text += std::string(2 * Tokenizer::kBlockBytes, 'Q');
  return text;
}

TEST_CASE("plain_tokens follows the definition of a token") {
  CHECK(plain_tokens("Don't 'stop' rock’n’roll, 3.5!", TokenMode::Words) ==
        Tokens{"don't", "stop", "rock’n’roll", "3", "5"});
  CHECK(plain_tokens("CAFE\u0301 ΟΔΟΣ", TokenMode::Words) == Tokens{"café", "οδος"});
  CHECK(plain_tokens(" A,b\tC\u00A0d ", TokenMode::Whitespace) == Tokens{"a,b", "c\u00A0d"});
}

TEST_CASE("Tokenizer gives the tokens of plain_tokens") {
  const TokenMode mode = GENERATE(TokenMode::Words, TokenMode::Whitespace);
  const uint64_t seed = GENERATE(1U, 2U, 3U);
  Dice dice(seed);
  Tokens texts(300);
  for (std::string& text : texts) text = random_text(dice);
  const Labelled expected = plain_labelled(texts, mode);
  on_every_target([&] {
    const Labelled actual = tuned_labelled(texts, mode);
    const auto [ours, plain] = std::ranges::mismatch(actual, expected);
    CAPTURE(seed, mode);
    REQUIRE((ours == actual.end() ? "the end" : *ours) == (plain == expected.end() ? "the end" : *plain));
  });
}

}  // namespace
}  // namespace storm::test
