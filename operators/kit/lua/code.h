#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>

#include "engine/config/node.h"
#include "operators/kit/lua/tokens.h"

namespace storm::lua {

struct Mistake {
  /// In the code.
  size_t offset = 0;
  std::string message;
  std::string hint;
};

/// Lua code in a topology, while that is checked. None of it is run.
class Code {
 public:
  enum class Form : uint8_t { Expression, Statements };

  /// The node must outlive this.
  Code(const Node& node, Form form) : node_(node), form_(form), tokens_(node.text) {}

  const std::string& text() const { return node_.text; }
  Form form() const { return form_; }
  const Tokens& tokens() const { return tokens_; }
  /// Where in the topology a byte of the code was written.
  Place place(size_t offset) const;
  /// Of the first use of a variable.
  Place place_of(std::string_view variable) const;

  /// Why it does not compile.
  std::optional<Mistake> syntax_error() const;
  /// Of code that compiles: the variables that it uses but does not declare as local.
  std::set<std::string> globals() const;
  bool assigns(std::string_view variable) const;

 private:
  size_t locate(std::string_view error) const;

  const Node& node_;
  Form form_;
  Tokens tokens_;
};

/// A chunk that gives the code as a function, with its lines numbered as they were.
std::string as_function(std::string_view code, Code::Form form, std::span<const std::string> parameters);

/// What to say of a global that is not there, given those that are, besides the library's.
std::string advise_on_name(const std::string& name, std::span<const std::string> known);
/// Whether it is what another language writes for nil, true or false.
bool is_foreign_word(const std::string& name);

}  // namespace storm::lua
