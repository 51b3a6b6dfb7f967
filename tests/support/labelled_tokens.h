#pragma once

#include <span>
#include <string>
#include <vector>

#include "operators/kit/text/tokenizer.h"

namespace storm::test {

/// Each token behind the number of its text.
using Labelled = std::vector<std::string>;

inline Labelled tuned_labelled(std::span<const std::string> texts, TokenMode mode) {
  Labelled tokens;
  Tokenizer tokenizer;
  tokenizer.reset(mode, true);
  const auto drain = [&] {
    tokenizer.split();
    for (size_t i = 0; i < tokenizer.size(); ++i)
      tokens.push_back(std::to_string(tokenizer.labels()[i]) + ":" + std::string(tokenizer.token(i)));
    tokenizer.reset(mode, true);
  };
  for (uint32_t label = 0; label < texts.size(); ++label) {
    for (std::string_view rest = texts[label]; !rest.empty();) {
      rest = tokenizer.add(rest, label);
      if (tokenizer.full()) drain();
    }
  }
  drain();
  return tokens;
}

inline Labelled plain_labelled(std::span<const std::string> texts, TokenMode mode) {
  Labelled tokens;
  for (size_t label = 0; label < texts.size(); ++label) {
    for (const std::string& token : plain_tokens(texts[label], mode))
      tokens.push_back(std::to_string(label) + ":" + token);
  }
  return tokens;
}

}  // namespace storm::test
