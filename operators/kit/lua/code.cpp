#include "operators/kit/lua/code.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/base/text.h"
#include "operators/kit/lua/sandbox.h"

namespace storm::lua {
namespace {

using Advice = std::map<std::string_view, std::string_view>;

const Advice kForeignSymbols = {{"!=", "~="}, {"<>", "~="}, {"&&", "and"}, {"||", "or"}, {"!", "not"},
                                {"“", "\""},  {"”", "\""},  {"‘", "'"},    {"’", "'"}};
const Advice kForeignNames = {{"null", "nil"},  {"NULL", "nil"},    {"None", "nil"},
                              {"True", "true"}, {"False", "false"}, {"len", "#text"}};
const std::set<std::string_view> kWithheld = {"io",      "os",     "debug",   "package",
                                              "require", "dofile", "loadfile"};

/// Lua's message, if the chunk does not compile.
std::optional<std::string> compile_error(std::string_view chunk) {
  const State lua(luaL_newstate(), lua_close);
  if (luaL_loadbufferx(lua.get(), chunk.data(), chunk.size(), kChunkName, "t") == LUA_OK) return std::nullopt;
  return repair_utf8(lua_tostring(lua.get(), -1));
}

std::string as_statements(std::string_view code, Code::Form form) {
  return fmt::format("{}{}", form == Code::Form::Expression ? "return " : "", code);
}

/// Removes what YAML writes in front of a scalar's text.
void skip_opening(std::string_view& written, bool quoted) {
  if (!quoted || written.empty()) return;
  const bool is_block = written[0] == '|' || written[0] == '>';
  written.remove_prefix(is_block ? std::min(written.find('\n'), written.size()) : 1);
}

}  // namespace

Place Code::place(size_t offset) const {
  if (!node_.place.source) return node_.place;
  const std::string_view source = node_.place.source->text;
  std::string_view written = source.substr(std::min(node_.place.offset, source.size()));
  const char style = written.empty() ? ' ' : written[0];
  skip_opening(written, node_.quoted);
  // YAML folds and indents, so the two are walked side by side, white space aside.
  for (size_t i = 0; i < text().size(); ++i) {
    if (is_space(text()[i])) continue;
    while (written.size() > 1) {
      const bool escape = style == '"' && written[0] == '\\';
      if (!escape && !is_space(written[0])) break;
      const bool blank = escape && (written[1] == 'n' || written[1] == 't' || written[1] == 'r');
      written.remove_prefix(blank ? 2 : 1);
      if (escape && !blank) break;
    }
    if (!written.starts_with(text()[i])) break;
    if (i >= offset) return {node_.place.source, source.size() - written.size()};
    written.remove_prefix(style == '\'' && written.starts_with("''") ? 2 : 1);
  }
  return node_.place;
}

Place Code::place_of(std::string_view variable) const {
  for (size_t i = 0; i < tokens_.size(); ++i) {
    if (tokens_.is_variable(i) && tokens_[i].text == variable) return place(tokens_[i].offset);
  }
  return node_.place;
}

/// Lua names only a line. The culprit is the first token with which the code so far gives the same error.
size_t Code::locate(std::string_view error) const {
  size_t first = 0;
  size_t last = error.ends_with("<eof>") || tokens_.size() == 0 ? 0 : tokens_.size() - 1;
  if (last == 0) return tokens_[tokens_.size() - 1].offset;
  while (first < last) {
    const size_t middle = (first + last) / 2;
    if (compile_error(as_statements(text().substr(0, tokens_[middle].end()), form_)) == error) {
      last = middle;
    } else {
      first = middle + 1;
    }
  }
  return tokens_[first].offset;
}

std::optional<Mistake> Code::syntax_error() const {
  const bool is_expression = form_ == Form::Expression;
  if (is_expression && tokens_.size() == 0) return Mistake{0, "this Lua expression is empty"};
  const std::optional<std::string> error = compile_error(as_statements(text(), form_));
  if (!error) {
    if (!is_expression || !compile_error(as_function(text(), form_, {}))) return std::nullopt;
    return Mistake{0, "this must be one Lua expression", "join conditions with \"and\" or \"or\""};
  }
  const size_t offset = locate(*error);
  std::string_view cause = *error;
  take_line_number(cause);
  Mistake mistake{offset, fmt::format("not valid Lua: {}", cause)};
  for (size_t i = 0; i < tokens_.size(); ++i) {
    const Token token = tokens_[i];
    if (offset < token.offset || offset >= token.end()) continue;
    if (const auto foreign = kForeignSymbols.find(token.text); foreign != kForeignSymbols.end()) {
      mistake.message = fmt::format("Lua writes {} as {}", token.text, foreign->second);
    } else if (token.text == "=") {
      mistake.hint = "compare with ==";
    } else if (is_expression && (token.text == "return" || token.text == "if")) {
      mistake.hint = "write an expression alone, such as: n > 0 and \"some\" or \"none\"";
    }
  }
  return mistake;
}

std::set<std::string> Code::globals() const {
  // With each name declared as a local around the code, the globals are the upvalues that Lua gives it.
  constexpr size_t kNamesAtOnce = 100;
  std::set<std::string> distinct;
  for (size_t i = 0; i < tokens_.size(); ++i) {
    if (tokens_.is_variable(i) && tokens_[i].text != "_ENV") distinct.emplace(tokens_[i].text);
  }
  const std::vector<std::string> names(distinct.begin(), distinct.end());
  const State state(luaL_newstate(), lua_close);
  lua_State* lua = state.get();
  std::set<std::string> globals;
  for (size_t first = 0; first < names.size(); first += kNamesAtOnce) {
    const auto some = std::span(names).subspan(first, std::min(kNamesAtOnce, names.size() - first));
    const std::string chunk = fmt::format("local {}; {}", join(some), as_function(text(), form_, {}));
    if (luaL_loadbuffer(lua, chunk.data(), chunk.size(), kChunkName) != LUA_OK) break;
    lua_call(lua, 0, 1);
    for (int i = 1; const char* name = lua_getupvalue(lua, 1, i); ++i) {
      globals.emplace(name);
      lua_pop(lua, 1);
    }
    lua_settop(lua, 0);
  }
  globals.erase("_ENV");
  return globals;
}

bool Code::assigns(std::string_view variable) const {
  for (size_t i = 0; i < tokens_.size(); ++i) {
    if (tokens_[i].text == variable && tokens_.is_assigned(i)) return true;
  }
  return false;
}

std::string as_function(std::string_view code, Code::Form form, std::span<const std::string> parameters) {
  if (form == Code::Form::Expression) {
    // A comment must end before the bracket, but Lua may blame a line that is added.
    return fmt::format("return function({}) return ({}{}) end", join(parameters), code,
                       code.find("--") == std::string_view::npos ? "" : "\n");
  }
  return fmt::format("return function({}) {}\nend", join(parameters), code);
}

std::string advise_on_name(const std::string& name, std::span<const std::string> known) {
  if (kWithheld.contains(name)) return "Lua has no io, os, debug or loading of files here";
  if (const auto foreign = kForeignNames.find(name); foreign != kForeignNames.end()) {
    return fmt::format("Lua writes it as {}", foreign->second);
  }
  const auto is_near = [](const std::string& hint) { return hint.ends_with('?'); };
  std::string among_known = suggest(name, known);
  std::string in_library = suggest(name, library_names());
  return is_near(among_known) || !is_near(in_library) ? std::move(among_known) : std::move(in_library);
}

bool is_foreign_word(const std::string& name) {
  return name != "len" && kForeignNames.contains(name);
}

}  // namespace storm::lua
