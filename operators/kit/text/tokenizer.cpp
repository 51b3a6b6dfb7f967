#include "operators/kit/text/tokenizer.h"

#include <algorithm>

#include "operators/kit/text/fold.h"
#include "operators/kit/text/scan_simd.h"

namespace storm {
namespace {

constexpr size_t kPadding = 2 * kScanBlock;

}  // namespace

void Tokenizer::reset(TokenMode mode, bool with_labels) {
  mode_ = mode;
  with_labels_ = with_labels;
  size_ = 0;
  added_.clear();
  hard_.clear();
  bounds_.clear();
  labels_.clear();
}

void Tokenizer::append(std::string_view text) {
  const size_t needed = size_ + text.size() + kPadding;
  if (text_.size() < needed) text_.resize(needed + kBlockBytes, ' ');
  std::memcpy(text_.data() + size_, text.data(), text.size());
  size_ += text.size();
  text_[size_++] = ' ';
}

std::string_view Tokenizer::add(std::string_view text, uint32_t label) {
  size_t size = std::min(text.size(), kBlockBytes);
  const auto is_gap = [&](char c) {
    return mode_ == TokenMode::Words ? !may_be_in_word(c) && c != '\'' : is_space(c);
  };
  while (size < text.size() && !is_gap(text[size])) ++size;
  if (size > 0) append(text.substr(0, size));
  if (with_labels_) added_.push_back({static_cast<uint32_t>(size_), label});
  return text.substr(size);
}

void Tokenizer::split() {
  if (size_ == 0) return;
  const bool words_only = mode_ == TokenMode::Words;
  std::fill_n(text_.data() + size_, kScanBlock, ' ');
  const size_t size = (size_ + kScanBlock - 1) / kScanBlock * kScanBlock;
  bounds_.resize(size + kScanBlock);
  const size_t leads = find_lead_bytes(text_.data(), size, bounds_.data());
  fold_characters(text_.data(), std::span(bounds_).first(leads), words_only, hard_);
  bounds_.resize(find_token_bounds(text_.data(), size, words_only, bounds_.data()));
  if (with_labels_) find_labels();
  if (!hard_.empty()) redo_hard_tokens();
}

void Tokenizer::find_labels() {
  labels_.resize(size());
  auto added = added_.begin();
  for (size_t i = 0; i < labels_.size(); ++i) {
    while (added->end <= bounds_[2 * i]) ++added;
    labels_[i] = added->label;
  }
}

void Tokenizer::redo_hard_tokens() {
  Buffer<uint32_t> bounds;
  Buffer<uint32_t> labels;
  bounds.reserve(bounds_.size());
  auto hard = hard_.begin();
  for (size_t i = 0; i < size(); ++i) {
    const uint32_t end = bounds_[2 * i + 1];
    if (hard == hard_.end() || *hard >= end) {
      bounds.push_back(bounds_[2 * i]);
      bounds.push_back(end);
    } else {
      hard = std::lower_bound(hard, hard_.end(), end);
      for (const std::string& plain : plain_tokens(token(i), mode_)) {
        bounds.push_back(static_cast<uint32_t>(size_));
        bounds.push_back(static_cast<uint32_t>(size_ + plain.size()));
        append(plain);
      }
    }
    if (with_labels_) labels.resize(bounds.size() / 2, labels_[i]);
  }
  bounds_ = std::move(bounds);
  labels_ = std::move(labels);
}

void Tokenizer::write(std::span<Value> out, TextStore& store) const {
  const char* text = text_.data();
  const uint32_t* bounds = bounds_.data();
  for (Value& value : out) {
    const size_t size = bounds[1] - bounds[0];
    if (size <= Value::kInlineBytes) [[likely]] {
      value = Value::of_padded_text(text + bounds[0], size);
    } else {
      value = store.keep({text + bounds[0], size});
    }
    bounds += 2;
  }
}

}  // namespace storm
