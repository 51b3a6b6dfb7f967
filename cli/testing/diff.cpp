#include "cli/testing/diff.h"

#include <algorithm>
#include <span>
#include <vector>

#include "engine/base/text.h"

namespace storm {
namespace {

constexpr size_t kContext = 2;
constexpr size_t kMostShown = 60;
/// Longer stretches of difference are compared only this far.
constexpr size_t kMostCompared = 1000;

using Lines = std::span<const std::string_view>;

std::vector<std::string_view> lines_of(std::string_view text, bool ordered) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  if (!ordered) std::ranges::sort(lines);
  return lines;
}

struct Edit {
  char sign;
  std::string_view line;
};

/// By the longest common subsequence.
std::vector<Edit> edits_between(Lines from, Lines to) {
  std::vector<std::vector<size_t>> common(from.size() + 1, std::vector<size_t>(to.size() + 1));
  for (size_t i = from.size(); i-- > 0;) {
    for (size_t j = to.size(); j-- > 0;) {
      common[i][j] =
          from[i] == to[j] ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
    }
  }
  std::vector<Edit> edits;
  for (size_t i = 0, j = 0; i < from.size() || j < to.size();) {
    if (i < from.size() && j < to.size() && from[i] == to[j]) {
      edits.push_back({' ', from[i++]});
      ++j;
    } else if (j == to.size() || (i < from.size() && common[i + 1][j] >= common[i][j + 1])) {
      edits.push_back({'-', from[i++]});
    } else {
      edits.push_back({'+', to[j++]});
    }
  }
  return edits;
}

}  // namespace

std::string diff_lines(std::string_view expected, std::string_view actual, bool ordered) {
  const std::vector<std::string_view> from = lines_of(expected, ordered);
  const std::vector<std::string_view> to = lines_of(actual, ordered);
  if (from == to) return "";
  const auto same = static_cast<size_t>(std::ranges::mismatch(from, to).in1 - from.begin());
  const size_t start = same - std::min(same, kContext);
  const auto compared = [&](Lines lines) {
    return lines.subspan(start, std::min(lines.size() - start, kMostCompared));
  };
  const std::vector<Edit> edits = edits_between(compared(from), compared(to));

  std::string out = start > 0 ? "  …\n" : "";
  size_t shown = 0;
  bool skipping = false;
  for (size_t i = 0; i < edits.size(); ++i) {
    const auto near =
        std::span(edits).first(std::min(edits.size(), i + kContext + 1)).subspan(i - std::min(i, kContext));
    const bool show =
        shown < kMostShown && std::ranges::any_of(near, [](const Edit& edit) { return edit.sign != ' '; });
    if (show) out += std::string{edits[i].sign, ' '} + printable(edits[i].line) + "\n";
    if (!show && !skipping) out += "  …\n";
    shown += show ? 1 : 0;
    skipping = !show;
  }
  return out;
}

}  // namespace storm
