#include "operators/kit/lua/sandbox.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>

#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm::lua {
namespace {

constexpr int kInstructionsPerLook = 1000;
constexpr Duration kGrace = std::chrono::seconds(1);
/// A few seconds' worth, for a virtual clock, which stands still during a call.
constexpr size_t kMostLooksAfterStop = 500'000;
constexpr int kHandlerIndex = 1;
/// Enough for the most arguments that a Lua function can have.
constexpr int kStackRoom = 256;

/// Lua runs finalizers, and the handler of an error that a hook raised, with hooks off. A loop in either
/// could never be ended.
constexpr std::string_view kRestrictions = R"(
local is_abandoned, seed, task = ...
local load, setmetatable, xpcall, randomseed = load, setmetatable, xpcall, math.randomseed
local type, rawget, error, random = type, rawget, error, math.random
dofile, loadfile, string.dump = nil
randomseed(seed, task)
function math.randomseed(first, ...) return randomseed(first or random(0), ...) end
function _G.load(text, name, _, ...) return load(text, name, "t", ...) end
function _G.setmetatable(table, meta)
  if type(meta) == "table" and rawget(meta, "__gc") ~= nil then error("__gc is not available", 2) end
  return setmetatable(table, meta)
end
function _G.xpcall(body, handler, ...)
  return xpcall(body, function(cause) return is_abandoned() or handler(cause) end, ...)
end
)";

/// Lua salts the hashes of text anew in each process, but a simulation must give the same bytes every time.
/// Keys that are neither numbers nor text come last, in Lua's own order.
constexpr std::string_view kSortedPairs = R"(
local pairs, next, type, rawget, sort, move = pairs, next, type, rawget, table.sort, table.move
function _G.pairs(...)
  local step, table, start = pairs(...)
  if step ~= next or type(table) ~= "table" or start ~= nil then return step, table, start end
  local keys, texts, others, at = {}, {}, {}, 0
  for key in next, table do
    local list = type(key) == "number" and keys or type(key) == "string" and texts or others
    list[#list + 1] = key
  end
  sort(keys)
  sort(texts)
  move(texts, 1, #texts, #keys + 1, keys)
  move(others, 1, #others, #keys + 1, keys)
  return function()
    while at < #keys do
      at = at + 1
      local value = rawget(table, keys[at])
      if value ~= nil then return keys[at], value end
    end
  end, table, nil
end
)";

int print(lua_State* lua) {
  const int count = lua_gettop(lua);
  luaL_Buffer line;
  luaL_buffinit(lua, &line);
  for (int i = 1; i <= count; ++i) {
    if (i > 1) luaL_addchar(&line, '\t');
    luaL_tolstring(lua, i, nullptr);
    luaL_addvalue(&line);
  }
  if (Context& context = Sandbox::of(lua).context(); context.settings().has_formatted_log) {
    Sandbox::guarded(lua, [&] { context.log({luaL_buffaddr(&line), luaL_bufflen(&line)}); });
    return 0;
  }
  luaL_addchar(&line, '\n');
  std::fwrite(luaL_buffaddr(&line), 1, luaL_bufflen(&line), stderr);
  return 0;
}

/// The line of users' code that a thread is at.
std::optional<int> current_line(lua_State* lua) {
  lua_Debug frame;
  for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sl", &frame);
    if (std::string_view(frame.source) == kChunkName) return frame.currentline;
  }
  return std::nullopt;
}

}  // namespace

const std::vector<std::string>& library_names() {
  static const std::vector<std::string> kNames = [] {
    std::vector<std::string> names = {
        "_ENV",     "_G",     "_VERSION", "assert", "collectgarbage", "coroutine", "error", "getmetatable",
        "ipairs",   "load",   "math",     "next",   "pairs",          "pcall",     "print", "rawequal",
        "rawget",   "rawlen", "rawset",   "select", "setmetatable",   "string",    "table", "tonumber",
        "tostring", "type",   "utf8",     "warn",   "xpcall"};
    for (const Functions::Spec& function : Functions::all()) names.emplace_back(function.name);
    return names;
  }();
  return kNames;
}

std::optional<int> take_line_number(std::string_view& message) {
  constexpr std::string_view kPrefix = "lua:";
  if (!message.starts_with(kPrefix)) return std::nullopt;
  int line = 0;
  const auto [end, error] = std::from_chars(message.data() + kPrefix.size(), message.end(), line);
  const std::string_view rest(end, message.end());
  if (error != std::errc() || !rest.starts_with(": ")) return std::nullopt;
  message = rest.substr(2);
  return line;
}

Sandbox::Sandbox(Context& context) : context_(context), state_(lua_newstate(allocate, this), lua_close) {
  if (!state_) throw std::bad_alloc();
  *static_cast<Sandbox**>(lua_getextraspace(state())) = this;
  open_libraries();
  lua_sethook(state(), watch, LUA_MASKCOUNT, kInstructionsPerLook);
  lua_pushcfunction(state(), note_line);
  pin();
}

void Sandbox::open_libraries() {
  constexpr std::array<luaL_Reg, 6> kLibraries = {{{LUA_GNAME, luaopen_base},
                                                   {LUA_COLIBNAME, luaopen_coroutine},
                                                   {LUA_MATHLIBNAME, luaopen_math},
                                                   {LUA_STRLIBNAME, luaopen_string},
                                                   {LUA_TABLIBNAME, luaopen_table},
                                                   {LUA_UTF8LIBNAME, luaopen_utf8}}};
  lua_State* lua = state();
  for (const auto& [name, open] : kLibraries) luaL_requiref(lua, name, open, 1);
  lua_getglobal(lua, LUA_MATHLIBNAME);
  lua_getfield(lua, -1, "random");
  lua_getupvalue(lua, -1, 1);
  random_state_ = {static_cast<char*>(lua_touserdata(lua, -1)), lua_rawlen(lua, -1)};
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &random_state_);
  clear();
  lua_register(lua, "print", print);
  lua_register(lua, "warn", print);
  functions_.install(lua);
  const std::string& id = context_.component_id();
  luaL_loadbuffer(lua, kRestrictions.data(), kRestrictions.size(), kLibraryChunkName);
  lua_pushcfunction(lua, is_abandoned);
  lua_pushinteger(lua, static_cast<lua_Integer>(context_.settings().seed));
  lua_pushinteger(lua, static_cast<lua_Integer>(XXH64(id.data(), id.size(), context_.task_index())));
  lua_call(lua, 3, 0);
  if (!context_.clock().is_virtual()) return;
  luaL_loadbuffer(lua, kSortedPairs.data(), kSortedPairs.size(), kLibraryChunkName);
  lua_call(lua, 0, 0);
}

int Sandbox::pin() {
  lua_checkstack(state(), kStackRoom);
  return pinned_ = lua_gettop(state());
}

bool Sandbox::call(int arguments) {
  looks_since_stop_ = 0;
  running_ = true;
  const int status = lua_pcall(state(), arguments, 1, kHandlerIndex);
  running_ = false;
  return status == LUA_OK && !abandoned_;
}

int Sandbox::resume(lua_State* thread, int arguments) {
  if (lua_status(thread) != LUA_YIELD) looks_since_stop_ = 0;
  // The time that a call spent waiting for room is not held against it.
  if (looks_since_stop_ > 0) stop_seen_ += context_.now() - left_at_;
  int results = 0;
  running_ = true;
  const int status = lua_resume(thread, nullptr, arguments, &results);
  running_ = false;
  if (looks_since_stop_ > 0) left_at_ = context_.now();
  if (abandoned_) return LUA_ERRRUN;
  if (status == LUA_OK || status == LUA_YIELD) lua_pop(thread, results);
  return status;
}

std::string Sandbox::explain(lua_State* thread, std::string_view label) {
  if (thrown_) std::rethrow_exception(thrown_);
  std::string_view cause = "an error that is not text";
  if (lua_gettop(thread) > 0 && lua_isstring(thread, -1) != 0) cause = lua_tostring(thread, -1);
  std::optional<int> line = std::exchange(error_line_, std::nullopt);
  if (thread != state()) line = current_line(thread);
  if (const std::optional<int> named = take_line_number(cause)) line = named;
  const std::string place = line ? fmt::format("line {} of {}", *line, label) : std::string(label);
  const std::string id = quote(context_.component_id());
  if (abandoned_) {
    throw RunError(
        fmt::format("{}: still running a second after the run was told to end (in {})", place, id));
  }
  if (cause != "not enough memory") return fmt::format("{}: {}", place, printable(repair_utf8(cause)));

  std::string message =
      fmt::format("{}: Lua needs more memory than its limit of {} a task", place, format_size(most_bytes_));
  // If the memory is still held once the call is gone, the tuple was not to blame, and the next would fail
  // too.
  if (thread != state()) close(thread);
  lua_gc(state(), LUA_GCCOLLECT);
  if (bytes_ > most_bytes_ / 4) throw RunError(fmt::format("{} (in {})", message, id));
  return message;
}

void Sandbox::close(lua_State* thread) {
  running_ = true;
  lua_resetthread(thread);
  running_ = false;
  lua_settop(thread, 0);
}

void* Sandbox::allocate(void* sandbox, void* block, size_t old_size, size_t size) {
  Sandbox& self = *static_cast<Sandbox*>(sandbox);
  if (block == nullptr) old_size = 0;
  if (size == 0) {
    std::free(block);
    self.bytes_ -= old_size;
    return nullptr;
  }
  if (self.running_ && size > old_size && self.bytes_ + (size - old_size) > self.most_bytes_) return nullptr;
  void* moved = block == nullptr ? std::malloc(size) : std::realloc(block, size);
  if (moved != nullptr) self.bytes_ += size - old_size;
  return moved;
}

bool Sandbox::outstays_run() {
  if (!context_.stopping()) return false;
  if (looks_since_stop_++ == 0) stop_seen_ = context_.now();
  return context_.now() - stop_seen_ >= kGrace || looks_since_stop_ > kMostLooksAfterStop;
}

void Sandbox::watch(lua_State* lua, lua_Debug* /*event*/) {
  if (of(lua).abandoned_ || of(lua).outstays_run()) abandon(lua);
}

void Sandbox::abandon(lua_State* lua) {
  of(lua).abandoned_ = true;
  // From now on every instruction raises, so a pcall that catches this gets no further.
  lua_sethook(lua, watch, LUA_MASKCOUNT, 1);
  lua_pushliteral(lua, "the run has ended");
  lua_error(lua);
}

int Sandbox::note_line(lua_State* lua) {
  of(lua).error_line_ = current_line(lua);
  return 1;
}

int Sandbox::is_abandoned(lua_State* lua) {
  lua_pushboolean(lua, static_cast<int>(of(lua).abandoned_));
  return 1;
}

}  // namespace storm::lua
