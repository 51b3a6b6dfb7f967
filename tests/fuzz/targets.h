#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// Each target takes any bytes, and throws if the code under test gets them wrong. libFuzzer searches for
/// such bytes (tests/fuzz/run), and the ordinary tests replay those in corpus/.
namespace storm::fuzz {

void arguments(std::string_view input);
void checkpoint(std::string_view input);
void csv(std::string_view input);
void expression(std::string_view input);
void figures(std::string_view input);
void frames(std::string_view input);
void positions(std::string_view input);
void records(std::string_view input);
void spill(std::string_view input);
void state(std::string_view input);
void tokens(std::string_view input);
void topology(std::string_view input);

using Target = void (*)(std::string_view);

/// By the name of each one's folder in corpus/.
inline const std::map<std::string, Target>& targets() {
  static const std::map<std::string, Target> kTargets = {
      {"arguments", arguments},   {"checkpoint", checkpoint}, {"csv", csv},
      {"expression", expression}, {"frames", frames},         {"spill", spill},
      {"state", state},           {"tokens", tokens},         {"topology", topology},
      {"figures", figures},       {"positions", positions},   {"records", records}};
  return kTargets;
}

inline void require(bool condition, std::string_view what) {
  if (!condition) throw std::logic_error("it should hold that " + std::string(what));
}

inline void require_same(std::string_view one, std::string_view other, std::string_view what) {
  if (one != other)
    require(false, std::string(what) + ", but\n" + std::string(one) + "\nis not\n" + std::string(other));
}

/// Removes the first byte, which chooses how the rest is used.
inline size_t take_choice(std::string_view& input) {
  if (input.empty()) return 0;
  const auto choice = static_cast<unsigned char>(input.front());
  input.remove_prefix(1);
  return choice;
}

/// In pieces of this size, but for the last.
inline std::vector<std::string_view> pieces_of(std::string_view text, size_t size) {
  std::vector<std::string_view> pieces;
  for (size_t at = 0; at < text.size(); at += size) pieces.push_back(text.substr(at, size));
  return pieces;
}

}  // namespace storm::fuzz
