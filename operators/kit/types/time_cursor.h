#pragma once

#include <optional>
#include <string_view>

#include "engine/base/text.h"

namespace storm {

/// Takes text apart from the front. After a part was not there, it is no longer `sound`.
class TimeCursor {
 public:
  explicit TimeCursor(std::string_view text) : rest_(text) {}

  bool sound() const { return sound_; }
  bool ended() const { return rest_.empty(); }
  bool at_digit() const { return !ended() && is_digit(rest_.front()); }
  std::string_view rest() const { return rest_; }
  void skip(size_t bytes) { rest_.remove_prefix(bytes); }
  void skip_spaces() {
    while (!ended() && is_space(rest_.front())) skip(1);
  }
  void require(bool condition) { sound_ = sound_ && condition; }

  /// The next character if it is one of these, else 0.
  char take_any(std::string_view choices) {
    for (const char choice : choices) {
      if (!rest_.starts_with(choice)) continue;
      rest_.remove_prefix(1);
      return choice;
    }
    return 0;
  }
  bool take(char c) { return take_any({&c, 1}) != 0; }

  /// `word` is in lower case, and the text in any.
  bool take(std::string_view word) {
    if (rest_.size() < word.size()) return false;
    for (size_t i = 0; i < word.size(); ++i) {
      if (ascii_lower(rest_[i]) != word[i]) return false;
    }
    rest_.remove_prefix(word.size());
    return true;
  }

  int number(int least_digits, int most_digits) {
    int value = 0;
    int digits = 0;
    for (; digits < most_digits && at_digit(); ++digits, rest_.remove_prefix(1)) {
      value = value * 10 + (rest_.front() - '0');
    }
    require(digits >= least_digits);
    return value;
  }

  /// The digits behind a decimal mark, of which it takes all.
  int fraction_ms() {
    require(at_digit());
    int ms = 0;
    for (int worth = 100; at_digit(); worth /= 10) ms += worth * number(1, 1);
    return ms;
  }

  /// `+01`, `+0100` or `+01:00`, if that is what follows.
  std::optional<int> offset_minutes() {
    const char sign = take("−") ? '-' : take_any("+-");
    if (sign == 0) return std::nullopt;
    const int hours = number(2, 2);
    const int minutes = take(':') || at_digit() ? number(2, 2) : 0;
    require(hours < 24 && minutes < 60);
    return (sign == '-' ? -1 : 1) * (hours * 60 + minutes);
  }

 private:
  std::string_view rest_;
  bool sound_ = true;
};

}  // namespace storm
