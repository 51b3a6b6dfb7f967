#include "operators/kit/aggregation/compute_call.h"

#include <utility>

#include "engine/base/text.h"
#include "operators/kit/lua/code.h"

namespace storm {

bool is_listed(std::string_view name, const Schema& schema) {
  const std::optional<size_t> position = schema.find(name);
  return position && schema.fields[*position].role != FieldRole::Decoded;
}

std::optional<ComputeCall> ComputeCall::read(const Node& written, const Schema& schema) {
  const std::string_view text = written.text;
  const lua::Code code(written, lua::Code::Form::Expression);
  const auto part = [&](size_t begin, size_t end) {
    const std::string_view trimmed = trim(text.substr(begin, end - begin));
    return Node::scalar(
        std::string(trimmed),
        trimmed.empty() ? written.place : code.place(static_cast<size_t>(trimmed.data() - text.data())));
  };
  const size_t open = text.find('(');
  if (open == std::string_view::npos) return std::nullopt;
  ComputeCall call{ascii_lower(trim(text.substr(0, open)))};

  // Where each argument ends.
  std::vector<size_t> ends;
  for (size_t close = text.rfind(')'); close != std::string_view::npos && close > open && ends.empty();
       close = text.rfind(')', close - 1)) {
    if (is_listed(part(open + 1, close).text, schema)) ends = {close};
  }
  const lua::Tokens tokens(text.substr(open));
  for (size_t i = 1, depth = ends.empty() ? 1 : 0; depth > 0; ++i) {
    if (i >= tokens.size()) return std::nullopt;
    depth = depth + (tokens[i].is_one_of({"(", "[", "{"}) ? 1 : 0) -
            (tokens[i].is_one_of({")", "]", "}"}) ? 1 : 0);
    if (depth == 0 || (depth == 1 && tokens[i].text == ",")) ends.push_back(open + tokens[i].offset);
  }
  for (size_t before = open; const size_t end : ends)
    call.arguments.push_back(part(std::exchange(before, end) + 1, end));
  if (call.arguments.size() == 1 && call.arguments.front().text.empty()) call.arguments.clear();

  const lua::Token next = lua::Tokens(text.substr(ends.back() + 1))[0];
  if (next.type == lua::Token::Type::End) return call;
  if (ascii_lower(next.text) != "where") return std::nullopt;
  call.condition = part(ends.back() + 1 + next.end(), text.size());
  return call;
}

}  // namespace storm
