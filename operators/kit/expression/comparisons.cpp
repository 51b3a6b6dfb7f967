#include "operators/kit/expression/comparisons.h"

namespace storm::lua {
namespace {

/// Knows just enough of Lua's grammar to tell where an operand ends.
class ComparisonFinder {
 public:
  explicit ComparisonFinder(const Tokens& tokens) : tokens_(tokens) {}

  std::vector<Comparison> find() {
    pass_contents();
    return std::move(found_);
  }

 private:
  Token token(size_t ahead = 0) const { return tokens_[at_ + ahead]; }

  /// Up to the closer of the brackets or the block that it is in.
  void pass_contents() {
    while (token().type != Token::Type::End && !token().is_one_of({")", "]", "}", "end"})) {
      if (at_operand()) {
        pass_comparisons();
      } else if (token().is_one_of({"[", "if", "do"})) {
        pass_group();
      } else {
        ++at_;
      }
    }
  }

  void pass_group() {
    ++at_;
    pass_contents();
    ++at_;
  }

  bool at_unary() const { return token().is_one_of({"not", "-", "#", "~"}); }

  bool at_operand() const {
    using enum Token::Type;
    return token().type == Name || token().type == Number || token().type == String || at_unary() ||
           token().is_one_of({"nil", "true", "false", "...", "(", "{", "function"});
  }

  void pass_comparisons() {
    const size_t first = at_;
    pass_operand();
    if (token().text == "<" && token(1).is_one_of({"const", "close"}) && token(2).text == ">") at_ += 3;
    while (token().compares()) {
      const size_t sign = at_++;
      pass_operand();
      found_.push_back({first, sign, at_});
    }
  }

  void pass_operand() {
    for (;; ++at_) {
      while (at_unary()) ++at_;
      pass_term();
      if (!token().calculates() && token().text != "..") return;
    }
  }

  void pass_term() {
    const bool takes_suffixes = token().type == Token::Type::Name || token().text == "(";
    pass_piece();
    while (takes_suffixes &&
           (token().is_one_of({".", ":", "[", "(", "{"}) || token().type == Token::Type::String)) {
      if (token().is_one_of({".", ":"})) ++at_;
      pass_piece();
    }
  }

  void pass_piece() {
    if (token().is_one_of({"(", "[", "{", "function"})) {
      pass_group();
    } else {
      ++at_;
    }
  }

  const Tokens& tokens_;
  size_t at_ = 0;
  std::vector<Comparison> found_;
};

}  // namespace

std::vector<Comparison> find_comparisons(const Tokens& tokens) {
  return ComparisonFinder(tokens).find();
}

}  // namespace storm::lua
