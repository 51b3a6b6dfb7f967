#pragma once

#include <span>
#include <string>
#include <unordered_set>

#include "engine/tuple/text_store.h"

namespace storm {

/// Gives the tags of plain_hashtags, for many texts at once. The texts are laid end to end and searched
/// with vector instructions. A short ASCII tag between spaces is read in one step; any other stretch
/// between spaces that holds a sign goes the plain way.
class HashtagFinder {
 public:
  struct Found {
    Value tag;
    /// The position of its text.
    uint32_t parent;
  };

  /// A list or a map is searched as it is printed, and other values that are not text have no tags. The
  /// result is valid until the next call, and `store` keeps the long tags.
  std::span<const Found> find(std::span<const Value> texts, TextStore& store);

 private:
  struct Sign {
    size_t at;
    uint32_t parent;
  };

  std::string_view lay_out(std::span<const Value> texts);
  std::span<const Sign> find_signs(std::string_view text);
  /// Gives the end of the stretch.
  size_t add_plainly(std::string_view text, Sign sign, TextStore& store);
  void drop_repeats();
  bool is_repeat(const Found& found, size_t kept);

  Buffer<char> text_;
  Buffer<uint64_t> marks_;
  Buffer<Sign> signs_;
  Buffer<Found> found_;
  /// Of a text with very many tags: those of the first `remembered_` that are kept.
  std::unordered_set<std::string> seen_;
  size_t remembered_ = 0;
};

}  // namespace storm
