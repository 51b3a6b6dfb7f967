#include "operators/lua/formula.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/data/text.h"
#include "operators/lua/code.h"
#include "operators/lua/sandbox.h"

namespace storm::lua {
namespace {

using Type = Token::Type;

/// Lua allows a function 200 locals.
constexpr size_t kMostParameters = 150;

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

bool compares(const Token& token) {
  return is_one_of(token.text, {"==", "~=", "<", "<=", ">", ">="});
}

/// Whether the token takes its neighbour as an operand before a comparison could.
bool binds_tightly(const Token& token) {
  return is_one_of(token.text, {"+", "-", "*", "/", "//", "%", "^", "#", "..", "&", "|", "~", "<<", ">>", ":",
                                ".", "[", "not"});
}

/// Turns the fields that code names into the parameters of a function.
class Binder {
 public:
  Binder(const Code& code, std::span<const Field> fields, Diagnostics& diagnostics)
      : code_(code), tokens_(code.tokens()), fields_(fields), diagnostics_(diagnostics) {
    for (const Field& field : fields) names_.push_back(field.name);
  }

  Formula bind(std::string label) {
    formula_.label = std::move(label);
    if (const std::optional<Mistake> mistake = code_.syntax_error()) {
      diagnostics_.error(code_.place(mistake->offset), mistake->message,
                         advise_on_odd_field(mistake->offset).value_or(mistake->hint));
      return formula_;
    }
    globals_ = code_.globals();
    for (size_t i = 0; i < tokens_.size(); ++i) {
      formula_.varies = formula_.varies || tokens_[i].text == "random";
      if (tokens_.is_variable(i) && globals_.contains(std::string(tokens_[i].text))) bind_variable(i);
    }
    if (parameters_.size() > kMostParameters) {
      diagnostics_.error(code_.place(0),
                         fmt::format("this uses more than the limit of {} fields", kMostParameters));
    }
    formula_.chunk = as_function(rewritten_ + code_.text().substr(copied_), code_.form(), parameters_);
    return formula_;
  }

 private:
  void bind_variable(size_t at) {
    const Token token = tokens_[at];
    const Token next = tokens_[at + 1];
    const std::string name(token.text);
    const bool in_library = std::ranges::count(library_names(), name) > 0;
    const auto field = std::ranges::find(names_.rbegin(), names_.rend(), name);
    if (name == "t" && bind_member(at)) return;
    if (field != names_.rend()) {
      // No field can be called or has members, so `type(x)` and `math.pi` still mean the library's.
      if (in_library && (next.text == "(" || next.text == ".")) return replace(at, at, "_ENV." + name);
      return use(static_cast<size_t>(names_.rend() - field) - 1, name, at, at);
    }
    if (in_library) return;
    if (code_.form() == Code::Form::Statements && code_.assigns(name)) {
      formula_.varies = true;
      return;
    }
    globals_.erase(name);
    // What is left of an odd field's name would only be reported as another unknown one.
    if (token.offset < reported_until_) return;
    diagnostics_.error(code_.place(token.offset),
                       fmt::format("unknown name {} in {}", quote(name), formula_.label),
                       advise_on_odd_field(token.offset).value_or(advise_on_name(name, names_)));
  }

  /// Binds `t.name` or `t["name"]`, if that is what starts here.
  bool bind_member(size_t at) {
    const Token key = tokens_[at + 2];
    const bool indexed =
        tokens_[at + 1].text == "[" && key.type == Type::String && tokens_[at + 3].text == "]";
    if (!indexed && tokens_[at + 1].text != ".") return false;
    const std::string name = indexed ? value_of_string(key.text) : std::string(key.text);
    const auto position = static_cast<size_t>(std::ranges::find(names_, name) - names_.begin());
    if (position == names_.size()) {
      diagnostics_.error(code_.place(key.offset),
                         fmt::format("unknown field {} in {}", quote(name), formula_.label),
                         suggest(name, names_));
      return true;
    }
    const size_t last = at + (indexed ? 3 : 2);
    const std::string parameter = fmt::format("field_{}_", position + 1);
    replace(at, last, parameter);
    use(position, parameter, at, last);
    return true;
  }

  static std::string value_of_string(std::string_view literal) {
    const State lua(luaL_newstate(), lua_close);
    luaL_dostring(lua.get(), fmt::format("return {}", literal).c_str());
    return lua_tostring(lua.get(), -1);
  }

  /// The tokens from `first` to `last` stand for a field.
  void use(size_t position, const std::string& parameter, size_t first, size_t last) {
    if (std::ranges::count(parameters_, parameter) == 0) {
      parameters_.push_back(parameter);
      formula_.parameters.push_back(position);
    }
    const Field& field = fields_[position];
    if (first == 0 && last + 1 == tokens_.size()) formula_.type = field.type;
    if (field.type != FieldType::Text || !is_compared_with_number(first, last)) return;
    diagnostics_.warn(code_.place(tokens_[first].offset),
                      fmt::format("{} is text, which never equals a number and cannot be ordered with one",
                                  quote(field.name)),
                      "convert it with tonumber(), or give it a type with \"types\" where it is read");
  }

  bool is_compared_with_number(size_t first, size_t last) const {
    const size_t right = last + (tokens_[last + 2].text == "-" ? 3 : 2);
    if (compares(tokens_[last + 1]) && tokens_[right].type == Type::Number) {
      return !binds_tightly(tokens_[first - 1]) && tokens_[right + 1].text != "..";
    }
    return compares(tokens_[first - 1]) && tokens_[first - 2].type == Type::Number &&
           tokens_[first - 3].text != ".." && !binds_tightly(tokens_[last + 1]);
  }

  void replace(size_t first, size_t last, const std::string& text) {
    rewritten_ += code_.text().substr(copied_, tokens_[first].offset - copied_) + text + " ";
    copied_ = tokens_[last].end();
  }

  /// If a field whose name is no identifier was written around this offset as if it were one, says how to.
  std::optional<std::string> advise_on_odd_field(size_t offset) {
    for (const std::string& name : names_) {
      const size_t start = code_.text().rfind(name, offset);
      if (is_identifier(name) || start == std::string::npos || offset >= start + name.size()) continue;
      reported_until_ = start + name.size();
      return fmt::format("write this field as t[{}]", quote(name));
    }
    return std::nullopt;
  }

  const Code& code_;
  const Tokens& tokens_;
  std::span<const Field> fields_;
  Diagnostics& diagnostics_;
  std::vector<std::string> names_;
  /// Those that have not been reported.
  std::set<std::string> globals_;
  size_t reported_until_ = 0;
  std::vector<std::string> parameters_;
  /// The code before `copied_`, as it is to be compiled.
  std::string rewritten_;
  size_t copied_ = 0;
  Formula formula_;
};

}  // namespace

Formula check_expression(const Node& code, std::string label, std::span<const Field> fields,
                         Diagnostics& diagnostics) {
  return Binder(Code(code, Code::Form::Expression), fields, diagnostics).bind(std::move(label));
}

Formula check_function_body(const Node& code, std::string label, std::span<const Field> fields,
                            Diagnostics& diagnostics) {
  const Code body(code, Code::Form::Statements);
  bool returns = false;
  for (size_t i = 0; i < body.tokens().size(); ++i) returns = returns || body.tokens()[i].text == "return";
  const bool compiles = !body.syntax_error();
  const bool is_expression = !Code(code, Code::Form::Expression).syntax_error();
  if (is_expression || (!returns && !compiles))
    return check_expression(code, std::move(label), fields, diagnostics);
  if (!returns) diagnostics.error(code.place, label + " never returns a result", "end it with: return …");
  return Binder(body, fields, diagnostics).bind(std::move(label));
}

}  // namespace storm::lua
