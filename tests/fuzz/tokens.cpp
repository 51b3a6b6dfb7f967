#include "engine/base/text.h"
#include "tests/fuzz/targets.h"
#include "tests/support/chosen_target.h"
#include "tests/support/labelled_tokens.h"

namespace storm::fuzz {

/// Two bytes choose the mode, the instructions and where a block ends. The rest is texts, between bytes 0xFF.
void tokens(std::string_view input) {
  const size_t choice = take_choice(input);
  const TokenMode mode = choice % 2 == 0 ? TokenMode::Words : TokenMode::Whitespace;
  static const std::vector<int64_t> kTargets = hwy::SupportedAndGeneratedTargets();
  const test::ChosenTarget chosen(kTargets[choice / 2 % kTargets.size()]);
  const size_t to_block_end = take_choice(input);
  std::vector<std::string> texts = {
      std::string(to_block_end < 32 ? Tokenizer::kBlockBytes - to_block_end : 0, ' ')};
  for (const char byte : input) {
    if (byte == '\xFF') {
      texts.emplace_back();
    } else {
      texts.back() += byte;
    }
  }
  for (std::string& text : texts) text = repair_utf8(text);
  require_same(join(test::tuned_labelled(texts, mode), " "), join(test::plain_labelled(texts, mode), " "),
               "the tuned tokens are the plain ones");
}

}  // namespace storm::fuzz
