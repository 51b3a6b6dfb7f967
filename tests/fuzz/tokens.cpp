#include <fmt/core.h>
#include <hwy/targets.h>

#include "engine/data/text.h"
#include "operators/text/tokenizer.h"
#include "tests/fuzz/targets.h"

namespace storm::fuzz {
namespace {

/// Has Highway use one set of vector instructions for a while.
class ChosenInstructions {
 public:
  explicit ChosenInstructions(size_t choice) {
    static const std::vector<int64_t> kTargets = hwy::SupportedAndGeneratedTargets();
    choose(kTargets[choice % kTargets.size()]);
  }
  ChosenInstructions(const ChosenInstructions&) = delete;
  ChosenInstructions& operator=(const ChosenInstructions&) = delete;
  ~ChosenInstructions() { choose(0); }

 private:
  static void choose(int64_t target) {
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().Update(hwy::SupportedTargets());
  }
};

std::string tuned_listing(std::span<const std::string> texts, TokenMode mode) {
  std::string listing;
  Tokenizer tokenizer;
  tokenizer.reset(mode, true);
  const auto drain = [&] {
    tokenizer.split();
    for (size_t i = 0; i < tokenizer.size(); ++i)
      listing += fmt::format("{}:{} ", tokenizer.labels()[i], tokenizer.token(i));
    tokenizer.reset(mode, true);
  };
  for (uint32_t label = 0; label < texts.size(); ++label) {
    for (std::string_view rest = texts[label]; !rest.empty();) {
      rest = tokenizer.add(rest, label);
      if (tokenizer.full()) drain();
    }
  }
  drain();
  return listing;
}

std::string plain_listing(std::span<const std::string> texts, TokenMode mode) {
  std::string listing;
  for (size_t label = 0; label < texts.size(); ++label) {
    for (const std::string& token : plain_tokens(texts[label], mode))
      listing += fmt::format("{}:{} ", label, token);
  }
  return listing;
}

}  // namespace

/// Two bytes choose the mode, the instructions and where a block ends. The rest is texts, between bytes 0xFF.
void tokens(std::string_view input) {
  const size_t choice = take_choice(input);
  const TokenMode mode = choice % 2 == 0 ? TokenMode::Words : TokenMode::Whitespace;
  const ChosenInstructions instructions(choice / 2);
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
  require_same(tuned_listing(texts, mode), plain_listing(texts, mode), "the tuned tokens are the plain ones");
}

}  // namespace storm::fuzz
