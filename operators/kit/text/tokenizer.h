#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "engine/base/buffer.h"
#include "engine/tuple/text_store.h"
#include "operators/kit/text/words.h"

namespace storm {

/// Gives the tokens of plain_tokens, for many texts at once. The texts are laid end to end and scanned
/// with vector instructions; only a token with a character that fold_characters finds hard goes the plain
/// way.
class Tokenizer {
 public:
  /// The block that keeps a scan within the processor's nearest caches.
  static constexpr size_t kBlockBytes = 8192;

  /// Forgets all texts and tokens. With `with_labels`, each token will know the text that it came from.
  void reset(TokenMode mode, bool with_labels);

  /// Adds the text or, if it is very long, its start up to a gap between tokens. Gives what is left.
  std::string_view add(std::string_view text, uint32_t label);
  bool full() const { return size_ >= kBlockBytes; }

  /// Finds the tokens of all that was added.
  void split();

  size_t size() const { return bounds_.size() / 2; }
  std::string_view token(size_t index) const {
    return {text_.data() + bounds_[2 * index], text_.data() + bounds_[2 * index + 1]};
  }
  std::span<const uint32_t> labels() const { return labels_; }

  template <typename Test>
  void drop_if(Test test) {
    size_t kept = 0;
    for (size_t i = 0; i < size(); ++i) {
      if (test(token(i))) continue;
      bounds_[2 * kept] = bounds_[2 * i];
      bounds_[2 * kept + 1] = bounds_[2 * i + 1];
      if (with_labels_) labels_[kept] = labels_[i];
      ++kept;
    }
    bounds_.resize(2 * kept);
    if (with_labels_) labels_.resize(kept);
  }

  /// Writes the tokens to `out`, with the long ones kept by `store`.
  void write(std::span<Value> out, TextStore& store) const;

 private:
  struct Added {
    uint32_t end;
    uint32_t label;
  };

  void append(std::string_view text);
  void find_labels();
  void redo_hard_tokens();

  TokenMode mode_ = TokenMode::Words;
  bool with_labels_ = false;
  /// The first `size_` bytes are in use, and there is always room to read past them.
  Buffer<char> text_;
  size_t size_ = 0;
  std::vector<Added> added_;
  std::vector<uint32_t> hard_;
  /// Where each token begins and ends in `text_`.
  Buffer<uint32_t> bounds_;
  Buffer<uint32_t> labels_;
};

}  // namespace storm
