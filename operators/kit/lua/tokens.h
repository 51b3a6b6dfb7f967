#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

namespace storm::lua {

struct Token {
  enum class Type : uint8_t { Name, Keyword, Number, String, Symbol, End };

  Type type = Type::End;
  /// As written, so a string has its quotes.
  std::string_view text;
  size_t offset = 0;
  /// It ends a key in a table constructor, as `a` does in `{a = b}`.
  bool is_key = false;

  size_t end() const { return offset + text.size(); }
  bool is_one_of(std::initializer_list<std::string_view> choices) const {
    return std::ranges::find(choices, text) != choices.end();
  }
  bool compares() const { return is_one_of({"==", "~=", "<", "<=", ">", ">="}); }
  /// Whether it is an operator that gives a number.
  bool calculates() const {
    return is_one_of({"+", "-", "*", "/", "//", "%", "^", "&", "|", "~", "<<", ">>"});
  }
};

/// Lua code without its comments. It is for finding places and giving advice, so it takes any text;
/// whether that is valid is for Lua's compiler to say.
class Tokens {
 public:
  /// The code must outlive this.
  explicit Tokens(std::string_view code);

  size_t size() const { return tokens_.size(); }
  /// Of type End for any index out of range, so `i - 1` and `i + 1` need no check.
  Token operator[](size_t index) const { return index < size() ? tokens_[index] : Token(); }

  /// Whether the token is a name, but not of a member or a key, as `b` is in `a.b` and in `{b = 1}`.
  bool is_variable(size_t index) const;
  /// Whether it is a variable that is being given a value.
  bool is_assigned(size_t index) const;

 private:
  std::vector<Token> tokens_;
};

/// Whether a variable can have this name.
bool is_identifier(std::string_view name);

}  // namespace storm::lua
