#include "operators/kit/expression/formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/api/planning.h"
#include "engine/base/text.h"
#include "engine/tuple/encoding.h"
#include "operators/kit/expression/comparisons.h"
#include "operators/kit/expression/untyped_comparison.h"
#include "operators/kit/lua/code.h"
#include "operators/kit/lua/sandbox.h"
#include "operators/kit/types/untyped.h"

namespace storm::lua {
namespace {

using Type = Token::Type;

/// Lua allows a function 200 locals.
constexpr size_t kMostParameters = 150;

/// What an operand of a comparison is known to be.
enum class Known : uint8_t { Nothing, Number, UntypedText, TypedText, OtherConstant };

/// Of the library's names: whether a record may well have a field of that name.
bool is_plain_word(const Token& name) {
  return name.is_one_of({"assert", "contains", "error", "extract", "fold", "load", "math", "next", "pairs",
                         "print", "round", "select", "split", "string", "table", "type", "utf8", "warn"});
}

/// Whether the first capture of a Lua pattern is `()`, for which `match` gives a number.
bool captures_position(std::string_view pattern) {
  bool in_set = false;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const std::string_view rest = pattern.substr(at);
    if (rest[0] == '(' && !in_set) return rest.starts_with("()");
    if (rest[0] == '%') at += rest.starts_with("%b") ? 3U : 1U;
    in_set = in_set ? rest[0] != ']' : rest[0] == '[';
  }
  return false;
}

/// Turns the fields that code names into the parameters of a function.
class Binder {
 public:
  Binder(const Code& code, const Schema& schema, Diagnostics& diagnostics)
      : code_(code),
        tokens_(code.tokens()),
        schema_(schema),
        diagnostics_(diagnostics),
        names_(schema.names()) {
    for (size_t i = 0; i < tokens_.size(); ++i) pieces_.emplace_back(tokens_[i].text);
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
      if (tokens_[i].text == "[" && tokens_[i + 1].text == "0" && tokens_[i + 2].text == "]" &&
          code_.form() == Code::Form::Expression && !tokens_[i - 1].is_one_of({"{", ",", ";"}))
        diagnostics_.warn(code_.place(tokens_[i].offset), "a list has no item 0 in Lua", "the first is [1]");
      if (tokens_.is_variable(i) && globals_.contains(std::string(tokens_[i].text))) bind_variable(i);
    }
    if (parameters_.size() > kMostParameters) {
      diagnostics_.error(code_.place(0),
                         fmt::format("this uses more than the limit of {} fields", kMostParameters));
    }
    for (const Comparison& comparison : find_comparisons(tokens_)) bind_comparison(comparison);
    if (is_made_of_typed_text(0, tokens_.size())) formula_.type = FieldType::Text;
    formula_.chunk = chunk();
    if (code_.form() == Code::Form::Expression) formula_.steps = parse_steps(tokens_, bindings_);
    for (const Step& step : formula_.steps) check_constant_arguments(step);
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
    // No field can be called, so `type(x)` still means the library's. So does `math.pi`.
    const bool is_called =
        next.is_one_of({"(", "{"}) || next.type == Type::String ||
        (tokens_[at - 2].is_one_of({"pcall", "xpcall"}) && tokens_[at - 1].text == "(" && next.text != ".");
    const bool is_module = token.is_one_of({"_ENV", "_G", "coroutine", "math", "string", "table", "utf8"});
    const bool means_library = in_library && (is_called || (is_module && next.text == "."));
    if (field != names_.rend()) {
      if (means_library) return replace(at, at, "_ENV." + name);
      return use(static_cast<size_t>(names_.rend() - field) - 1, name, at, at);
    }
    if (means_library || (in_library && !(schema_.is_open() && is_plain_word(token)))) return;
    if (code_.form() == Code::Form::Statements && code_.assigns(name)) {
      formula_.varies = true;
      return;
    }
    const bool has_functions = next.text == "." && tokens_[at + 3].text == "(";
    if (!is_called && !has_functions && !is_foreign_word(name)) schema_.demand(name);
    globals_.erase(name);
    // What is left of an odd field's name would only be reported as another unknown one.
    if (token.offset < reported_until_) return;
    diagnostics_.error(
        code_.place(token.offset), fmt::format("unknown name {} in {}", quote(name), formula_.label),
        advise_on_odd_field(token.offset)
            .value_or(schema_.successor_of(name) ? advise_on_field(name, schema_)
                                                 : advise_on_name(name, schema_.shown_names())));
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
      schema_.demand(name);
      diagnostics_.error(code_.place(key.offset),
                         fmt::format("unknown field {} in {}", quote(name), formula_.label),
                         advise_on_field(name, schema_));
      return true;
    }
    const size_t last = at + (indexed ? 3 : 2);
    const std::string parameter = fmt::format("field_{}_", position + 1);
    replace(at, last, parameter);
    use(position, parameter, at, last);
    return true;
  }

  /// Such as a pattern that is not valid, or an unknown zone.
  void check_constant_arguments(const Step& step) {
    if (step.op != Step::Op::Call) return;
    Functions::Arguments arguments;
    for (size_t i = 1; i < step.operands.size(); ++i) {
      std::string_view packed = formula_.steps[step.operands[i]].constant;
      if (packed.empty()) return;
      arguments[i] = unpack(packed);
    }
    Functions functions;
    if (!functions.call(*step.function, arguments))
      diagnostics_.error(code_.place_of(step.function->name), functions.failure());
  }

  /// The tokens from `first` to `last` stand for a field.
  void use(size_t position, const std::string& parameter, size_t first, size_t last) {
    if (std::ranges::count(parameters_, parameter) == 0) {
      parameters_.push_back(parameter);
      formula_.parameters.push_back(position);
    }
    const Field& field = schema_.fields[position];
    if (first == 0 && last + 1 == tokens_.size()) formula_.type = field.type;
    fields_at_[{first, last + 1}] = &field;
    bindings_.parameters[first] = {
        static_cast<size_t>(std::ranges::find(parameters_, parameter) - parameters_.begin()), last + 1};
  }

  /// Whether the tokens are a field of typed text and one or more methods that make other text of it.
  bool is_made_of_typed_text(size_t first, size_t end) const {
    const auto field = fields_at_.lower_bound({first, first});
    if (field == fields_at_.end() || field->first.first != first || !holds_typed_text(field->second->type))
      return false;
    size_t at = field->first.second;
    while (at < end && tokens_[at].text == ":" && tokens_[at + 2].text == "(" &&
           tokens_[at + 1].is_one_of({"lower", "upper", "sub", "gsub", "match", "rep", "reverse"})) {
      if (tokens_[at + 1].text == "match" && tokens_[at + 3].type == Type::String &&
          captures_position(value_of_string(tokens_[at + 3].text)))
        return false;
      at += 3;
      for (size_t open = 1; open > 0 && at < end; ++at)
        open = open + (tokens_[at].text == "(" ? 1 : 0) - (tokens_[at].text == ")" ? 1 : 0);
    }
    return at == end && at > field->first.second;
  }

  Known known_of(size_t first, size_t end) const {
    if (const auto field = fields_at_.find({first, end}); field != fields_at_.end()) {
      const FieldType type = field->second->type;
      if (holds_text(type)) return holds_typed_text(type) ? Known::TypedText : Known::UntypedText;
      return holds_numbers(type) ? Known::Number : Known::Nothing;
    }
    if (is_made_of_typed_text(first, end)) return Known::TypedText;
    const Token token = tokens_[first];
    if (end == first + 1 && token.type == Type::String) {
      const std::string text = value_of_string(token.text);
      return spells_number(Value::of_text(text)) ? Known::UntypedText : Known::OtherConstant;
    }
    if (end == first + 1 && token.text == "nil") return Known::OtherConstant;
    if (token.text == "(" && tokens_[end - 1].text == ")" && fields_at_.contains({first + 1, end - 1}))
      return known_of(first + 1, end - 1);
    // Without calls and the like, only a calculation has a numeral or an operator in it.
    bool calculates = false;
    for (size_t i = first; i < end; ++i) {
      if (tokens_[i].is_one_of({"(", "[", "{", "..", "not", "function"}) || tokens_[i].compares())
        return Known::Nothing;
      calculates = calculates || tokens_[i].type == Type::Number || tokens_[i].calculates();
    }
    return calculates ? Known::Number : Known::Nothing;
  }

  /// Makes it a call, unless Lua's own result is sure to be the same.
  void bind_comparison(const Comparison& comparison) {
    const auto [first, sign, end] = comparison;
    const Known left = known_of(first, sign);
    const Known right = known_of(sign + 1, end);
    const auto either_is = [&](Known known) { return left == known || right == known; };
    if (either_is(Known::TypedText) && either_is(Known::Number))
      warn_of_typed_text(left == Known::TypedText ? first : sign + 1);
    const bool text_identity =
        tokens_[sign].is_one_of({"==", "~="}) && left == Known::UntypedText && right == left;
    if (either_is(Known::TypedText) || either_is(Known::OtherConstant) || text_identity ||
        (left == Known::Number && right == Known::Number))
      return;
    bindings_.untyped_signs.insert(sign);
    const auto* const call =
        std::ranges::find(untyped_comparisons(), tokens_[sign].text, &UntypedComparison::sign);
    pieces_[first].insert(0, fmt::format(" {}(", call->name));
    pieces_[sign] = ", ";
    // The brackets keep a call that gives no value from leaving an argument out.
    pieces_[sign + 1].insert(0, "(");
    const bool has_literal = (sign == first + 1 && tokens_[first].type == Type::String) ||
                             (end == sign + 2 && tokens_[end - 1].type == Type::String);
    pieces_[end - 1] += has_literal ? "), true)" : "))";
  }

  void warn_of_typed_text(size_t at) {
    const Field& field = *fields_at_.lower_bound({at, at})->second;
    diagnostics_.warn(code_.place(tokens_[at].offset),
                      fmt::format("{} is text, which never equals a number and cannot be ordered with one",
                                  quote(field.name)),
                      "convert it with tonumber(), or give it another type with \"types\" where it is read");
  }

  void replace(size_t first, size_t last, const std::string& text) {
    for (size_t i = first; i <= last; ++i) pieces_[i] = i == first ? text + " " : "";
  }

  /// With its lines numbered as they were.
  std::string chunk() const {
    std::vector<std::string> calls;
    for (const UntypedComparison& comparison : untyped_comparisons()) calls.emplace_back(comparison.name);
    std::string code;
    for (size_t i = 0, copied = 0; i < tokens_.size(); copied = tokens_[i++].end())
      code.append(code_.text(), copied, tokens_[i].offset - copied).append(pieces_[i]);
    return fmt::format("local {} = ...; {}", join(calls), as_function(code, code_.form(), parameters_));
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
  const Schema& schema_;
  Diagnostics& diagnostics_;
  std::vector<std::string> names_;
  /// Those that have not been reported.
  std::set<std::string> globals_;
  size_t reported_until_ = 0;
  std::vector<std::string> parameters_;
  /// By the first of the tokens that stand for it, and their end.
  std::map<std::pair<size_t, size_t>, const Field*> fields_at_;
  /// By token: what is to be compiled in its place.
  std::vector<std::string> pieces_;
  Bindings bindings_;
  Formula formula_;
};

}  // namespace

Formula check_expression(const Node& code, std::string label, const Schema& schema,
                         Diagnostics& diagnostics) {
  return Binder(Code(code, Code::Form::Expression), schema, diagnostics).bind(std::move(label));
}

Formula check_function_body(const Node& code, std::string label, const Schema& schema,
                            Diagnostics& diagnostics) {
  const Code body(code, Code::Form::Statements);
  bool returns = false;
  for (size_t i = 0; i < body.tokens().size(); ++i) returns = returns || body.tokens()[i].text == "return";
  const bool compiles = !body.syntax_error();
  const bool is_expression = !Code(code, Code::Form::Expression).syntax_error();
  if (is_expression || (!returns && !compiles))
    return check_expression(code, std::move(label), schema, diagnostics);
  if (!returns) diagnostics.error(code.place, label + " never returns a result", "end it with: return …");
  return Binder(body, schema, diagnostics).bind(std::move(label));
}

}  // namespace storm::lua
