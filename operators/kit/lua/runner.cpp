#include "operators/kit/lua/runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/base/errors.h"
#include "operators/kit/lua/values.h"

namespace storm::lua {
namespace {

std::string_view check_text(lua_State* lua, int index) {
  size_t size = 0;
  const char* text = luaL_checklstring(lua, index, &size);
  return {text, size};
}

}  // namespace

const std::vector<std::string>& Runner::names() {
  static const std::vector<std::string> kNames = {"emit",       "emit_to",    "emit_direct",
                                                  "task_index", "task_count", "now"};
  return kNames;
}

Runner::Runner(const Program& program, std::span<const StreamSpec> streams, Context& context)
    : program_(program), streams_(streams), sandbox_(context), thread_(lua_newthread(sandbox_.state())) {
  sandbox_.pin();
  for (size_t i = 0; i < streams.size(); ++i) {
    receivers_.push_back(context.setup().direct_receivers(i).value_or(0));
    row_.resize(std::max(row_.size(), streams[i].schema.size()));
  }
  constexpr std::array<luaL_Reg, 6> kFunctions = {{{"emit", method<&Runner::emit>},
                                                   {"emit_to", method<&Runner::emit_to>},
                                                   {"emit_direct", method<&Runner::emit_direct>},
                                                   {"task_count", method<&Runner::task_count>},
                                                   {"now", method<&Runner::now>},
                                                   {nullptr, nullptr}}};
  lua_State* lua = sandbox_.state();
  lua_pushglobaltable(lua);
  lua_pushlightuserdata(lua, this);
  luaL_setfuncs(lua, kFunctions.data(), 1);
  lua_pushinteger(lua, static_cast<lua_Integer>(context.task_index()));
  lua_setglobal(lua, "task_index");
  sandbox_.clear();
}

Coroutine Runner::run_top_level(Output& out) {
  loaded_ = true;
  if (luaL_loadbufferx(thread_, program_.chunk.data(), program_.chunk.size(), kChunkName, "t") != LUA_OK) {
    throw RunError(sandbox_.explain(thread_, program_.label));
  }
  if (!start(0, out)) co_await complete();
  require_success();
}

bool Runner::push_function(const char* name) {
  // Raw, since a program may have given its globals a metatable that raises.
  lua_pushglobaltable(thread_);
  lua_pushstring(thread_, name);
  const bool found = lua_rawget(thread_, -2) != LUA_TNIL;
  lua_remove(thread_, -2);
  if (!found) lua_pop(thread_, 1);
  return found;
}

bool Runner::start(int arguments, Output& out, Origin origin) {
  out_ = &out;
  origin_ = origin;
  failure_.reset();
  return advance(arguments);
}

Coroutine Runner::complete() {
  do {
    co_await out_->room();
  } while (!advance(0));
}

bool Runner::advance(int arguments) {
  const int status = sandbox_.resume(thread_, arguments);
  if (status == LUA_OK) return true;
  if (status == LUA_YIELD && std::exchange(waits_for_room_, false)) return false;
  if (status == LUA_YIELD) lua_pushliteral(thread_, "attempt to yield from outside a coroutine");
  failure_ = sandbox_.explain(thread_, program_.label);
  sandbox_.close(thread_);
  return true;
}

void Runner::require_success(std::string_view call) const {
  if (!failure_) return;
  throw RunError(fmt::format("{}{}{} (in {})", *failure_, call.empty() ? "" : ", in the call of ", call,
                             quote(sandbox_.context().component_id())));
}

/// The message is built, and all that that took is destroyed, before Lua jumps.
template <typename Message>
int Runner::raise(lua_State* lua, Message message) {
  Sandbox::guarded(lua, [&] { raised_ = message(); });
  return luaL_error(lua, "%s", raised_.c_str());
}

size_t Runner::find_stream(lua_State* lua, std::string_view name) {
  const auto found = std::ranges::find(streams_, name, &StreamSpec::name);
  if (found == streams_.end()) {
    raise(lua, [&] {
      const std::vector<std::string> known = collect(streams_, &StreamSpec::name);
      return fmt::format("there is no stream {} ({})", quote(repair_utf8(name)), suggest(name, known));
    });
  }
  return static_cast<size_t>(found - streams_.begin());
}

int Runner::emit(lua_State* lua) {
  return send(lua, find_stream(lua, kDefaultStream), 1, std::nullopt);
}

int Runner::emit_to(lua_State* lua) {
  return send(lua, find_stream(lua, check_text(lua, 1)), 2, std::nullopt);
}

int Runner::emit_direct(lua_State* lua) {
  const bool named = lua_type(lua, 1) == LUA_TSTRING;
  const size_t stream = find_stream(lua, named ? check_text(lua, 1) : kDefaultStream);
  if (!streams_[stream].direct) {
    return raise(lua, [&] {
      return fmt::format("emit_direct needs the stream {} to be read with the direct grouping",
                         quote(streams_[stream].name));
    });
  }
  const int index = named ? 2 : 1;
  const std::optional<uint32_t> receiver = to_task(lua, index, receivers_[stream]);
  if (!receiver) return raise(lua, [&] { return describe_bad_task(lua, index, receivers_[stream]); });
  return send(lua, stream, index + 1, receiver);
}

int Runner::send(lua_State* lua, size_t stream, int first, std::optional<uint32_t> receiver) {
  const StreamSpec& spec = streams_[stream];
  if (spec.direct && !receiver) {
    return raise(lua, [&] {
      return fmt::format("the stream {} is read with the direct grouping, so it needs emit_direct",
                         quote(spec.name));
    });
  }
  const std::span<Value> row(row_.data(), spec.schema.size());
  const auto given = static_cast<size_t>(lua_gettop(lua) + 1 - first);
  if (leading_.size() + given != row.size()) {
    return raise(lua, [&] {
      const std::vector<std::string> all = spec.schema.names();
      const auto wanted = std::span(all).subspan(leading_.size());
      return fmt::format("emitted {}, but the stream {} has {} ({})", count_of(given, "value"),
                         quote(spec.name), count_of(wanted.size(), "field"), join(wanted));
    });
  }
  reader_.clear();
  std::ranges::copy(leading_, row.begin());
  for (size_t i = leading_.size(); i < row.size(); ++i, ++first) {
    std::optional<Value> value;
    Sandbox::guarded(lua, [&] { value = reader_.read(lua, first); });
    if (!value) {
      return raise(lua, [&] {
        return fmt::format("the value for {} is {}", quote(spec.schema.fields[i].name), reader_.misfit());
      });
    }
    row[i] = *value;
  }
  Emitter& emitter = out_->stream(stream);
  Sandbox::guarded(
      lua, [&] { receiver ? emitter.emit_direct(*receiver, row, origin_) : emitter.emit(row, origin_); });
  if (!emitter.full()) return 0;
  if (lua == thread_ && lua_isyieldable(lua) != 0) {
    waits_for_room_ = true;
    return lua_yield(lua, 0);
  }
  if (emitter.size() * row.size_bytes() + emitter.text().bytes() <= kMemoryLimit) return 0;
  return raise(lua, [] {
    return fmt::format(
        "emitted more than {} from inside a coroutine or a callback, where emit cannot wait for room",
        format_size(kMemoryLimit));
  });
}

int Runner::task_count(lua_State* lua) {
  Context& context = sandbox_.context();
  const std::string_view id = lua_isnone(lua, 1) ? context.component_id() : check_text(lua, 1);
  const std::optional<size_t> count = context.setup().task_count_of(id);
  if (!count)
    return raise(lua, [&] { return fmt::format("there is no component {}", quote(repair_utf8(id))); });
  lua_pushinteger(lua, static_cast<lua_Integer>(*count));
  return 1;
}

int Runner::now(lua_State* lua) {
  Context& context = sandbox_.context();
  lua_pushinteger(lua, to_milliseconds(context.clock().epoch() + context.now()));
  return 1;
}

}  // namespace storm::lua
