#include "operators/kit/text/pattern.h"

#include <algorithm>

namespace storm {

Pattern::Pattern(const std::string& written) : compiled_(written, RE2::Quiet) {
  constexpr int kMostOpening = 16;
  // The range is that of matches with nothing before them, which may be fewer if a word's bound is asked for.
  const bool looks_back =
      written.find("\\b") != std::string::npos || written.find("\\B") != std::string::npos;
  std::string greatest;
  if (!compiled_.ok() || looks_back || !compiled_.PossibleMatchRange(&opening_, &greatest, kMostOpening))
    opening_.clear();
  opening_.erase(std::ranges::mismatch(opening_, greatest).in1, opening_.end());
}

bool Pattern::find_in(std::string_view text, std::span<re2::StringPiece> groups) const {
  const size_t first = text.find(opening_);
  const auto matches = [&](RE2::Anchor anchor) {
    return compiled_.Match({text.data(), text.size()}, first, text.size(), anchor, groups.data(),
                           static_cast<int>(groups.size()));
  };
  // A search takes three passes, for the end, the start and the groups. At a known start the last is enough,
  // but it is the slowest way to learn that there is no match.
  constexpr size_t kTrustedStreak = 4;
  if (first == std::string_view::npos) return false;
  if (streak_ >= kTrustedStreak && matches(RE2::ANCHOR_START)) return true;
  const bool found = matches(RE2::UNANCHORED);
  streak_ = found && !groups.empty() && groups.front().begin() == text.begin() + first ? streak_ + 1 : 0;
  return found;
}

}  // namespace storm
