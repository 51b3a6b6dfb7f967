#include "operators/kit/lua/keyed_script.h"

#include <cmath>
#include <unordered_map>

#include "engine/base/collect.h"
#include "engine/base/text.h"
#include "engine/tuple/encoding.h"
#include "operators/kit/lua/key_tables.h"
#include "operators/kit/lua/values.h"
#include "operators/kit/state/key_columns.h"

namespace storm::lua {
namespace {

/// For a key, while time stands still. A timer that sets another would otherwise never let it go on.
constexpr size_t kMostTimersAtOnce = 100;

class KeyedScript final : public KeyedBolt {
 public:
  KeyedScript(const KeyedScriptPlan& plan, Context& context)
      : KeyedBolt(plan.keyed,
                  {[this] { return std::make_unique<KeyTables>(calls_.runner().sandbox()); },
                   [this](const Value& key) { return key_.is_key(key); },
                   [this](Heir& heir, const Value& key, std::string_view /*saved*/) {
                     return key_.is_inherited(heir, key);
                   }},
                  context),
        plan_(plan),
        calls_(plan, context),
        key_(plan.by.value_or(std::vector<FieldRef>())) {
    Sandbox& sandbox = calls_.runner().sandbox();
    sandbox.allow(task_memory(plan.keyed.memory, context));
    lua_pushlightuserdata(sandbox.state(), this);
    lua_pushcclosure(sandbox.state(), set_timer_from_lua, 1);
    lua_setglobal(sandbox.state(), "set_timer");
  }

  /// The states go before their sandbox.
  ~KeyedScript() override { drop_states(); }

  Coroutine tick(Output& out) override { return calls_.call("tick", out); }
  Coroutine flush(Output& out) override { return calls_.load(out); }

  Coroutine finish(Output& out) override {
    co_await KeyedBolt::finish(out);
    co_await calls_.finish(out);
  }

  bool holds_rows() const override { return KeyedBolt::holds_rows() || calls_.holds_rows(); }
  int64_t settled(int64_t closed) const override {
    return has_timers() || calls_.holds_rows() ? kBeforeAllTime : closed;
  }

  void save(StateWriter& state) override {
    KeyedBolt::save(state);
    calls_.save(state);
  }

  bool has_variables() const override { return calls_.has_variables(); }

  void restore(StateReader& state) override {
    KeyedBolt::restore(state);
    // They are shared out only if no variable had changed.
    if (state.heir() == nullptr) calls_.restore(state);
  }

 private:
  std::span<const Value> keys_of(const Rows& rows, size_t /*side*/) override { return key_.of(rows); }

  Coroutine take(const Rows& rows, size_t /*side*/, std::span<const uint32_t> ids, Output& out) override {
    co_await calls_.load(out);
    for (size_t row = 0; row < ids.size(); ++row) {
      // At its expiry a state is gone for a tuple, but not yet for a timer.
      lasts_until(ids[row], now() + 1);
      enter(ids[row]);
      co_await calls_.process(rows.part(row, 1), out);
      leave(fresh_expiry());
    }
  }

  Coroutine fire(int64_t due, uint32_t id, Output& out) override {
    co_await calls_.load(out);
    Runner& runner = calls_.runner();
    if (!runner.push_function("timer")) co_return;
    const int64_t expiry = lasts_until(id, now()) ? table().expiry(id) : fresh_expiry();
    enter(id);
    push_timer_arguments(due, id);
    firing_ = due;
    if (!runner.start(3, out, plan_.keyed.time ? Origin().at(now()) : Origin())) co_await runner.complete();
    firing_.reset();
    if (runner.failure()) runner.require_success(describe_timer(due, id));
    leave(expiry);
  }

  int64_t fresh_expiry() const { return plan_.ttl ? now() + *plan_.ttl : kAfterAllTime; }

  void enter(uint32_t id) {
    current_ = id;
    if (plan_.by) table().states<KeyTables>().lend(id);
  }

  void leave(int64_t expiry) {
    const uint32_t id = *std::exchange(current_, std::nullopt);
    if (plan_.by && table().states<KeyTables>().take_back(id)) {
      table().keep_until(id, expiry);
    } else {
      table().erase(id);
    }
  }

  std::vector<Value> key_fields(uint32_t id) {
    std::vector<Value> fields(key_.width());
    key_.split(table().key(id), fields);
    return fields;
  }

  std::string describe_timer(int64_t due, uint32_t id) {
    return fmt::format("timer({{{}}}, {})",
                       join(collect(key_fields(id), [](const Value& each) { return describe(each); })), due);
  }

  void push_timer_arguments(int64_t due, uint32_t id) {
    lua_State* lua = calls_.runner().sandbox().state();
    const std::vector<Value> fields = key_fields(id);
    lua_createtable(lua, static_cast<int>(fields.size()), 0);
    for (size_t i = 0; i < fields.size(); ++i) {
      push(lua, fields[i]);
      lua_rawseti(lua, -2, static_cast<lua_Integer>(i) + 1);
    }
    lua_pushinteger(lua, due);
    lua_pushboolean(lua, has_ended() ? 1 : 0);
    lua_xmove(lua, calls_.runner().stack(), 3);
  }

  static int set_timer_from_lua(lua_State* lua) {
    KeyedScript& self = *static_cast<KeyedScript*>(lua_touserdata(lua, lua_upvalueindex(1)));
    if (!self.current_) return luaL_error(lua, "set_timer is only for process and timer, which have a key");
    lua_Integer due = 0;
    const bool fits = lua_numbertointeger(std::floor(luaL_checknumber(lua, 1)), &due);
    luaL_argcheck(lua, fits && is_time(Value::of_int(due)), 1, "no time in milliseconds");
    Sandbox::guarded(lua, [&] { self.add_timer(due); });
    return 0;
  }

  void add_timer(int64_t due) {
    if (due == firing_) return;
    if (has_ended() || (firing_ && due <= now())) {
      if (!has_ended() && std::exchange(counted_at_, now()) != now()) timers_at_once_.clear();
      std::string key;
      pack(key, table().key(*current_));
      if (++timers_at_once_[key] > kMostTimersAtOnce) return warn_of_timers();
    }
    set_timer(due, *current_);
  }

  void warn_of_timers() {
    context_.warn("timers",
                  fmt::format("a key has set {} timers {}", kMostTimersAtOnce,
                              has_ended() ? "since the input ended, and gets no more; the third "
                                            "argument of timer is true from then on"
                                          : "in a row whose time had passed, and gets no more of those"));
  }

  const KeyedScriptPlan& plan_;
  ScriptCalls calls_;
  KeyColumns key_;
  /// The key of the call under way.
  std::optional<uint32_t> current_;
  /// Its time, if it is of `timer`.
  std::optional<int64_t> firing_;
  /// By packed key.
  std::unordered_map<std::string, size_t> timers_at_once_;
  int64_t counted_at_ = kBeforeAllTime;
};

}  // namespace

BoltFactory keyed_script_tasks(KeyedScriptPlan plan) {
  return tasks_of<KeyedScript>(std::move(plan));
}

}  // namespace storm::lua
