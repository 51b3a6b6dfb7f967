#include <fmt/core.h>

#include <deque>
#include <vector>

#include "engine/base/text.h"
#include "operators/kit/lua/saved_scalars.h"
#include "operators/kit/lua/saved_variables.h"

namespace storm::lua {
namespace {

/// Goes breadth first, so that no depth of nesting fills the stack.
class VariableWriter {
 public:
  VariableWriter(lua_State* lua, const Outline& outline, const std::string& owner, ByteWriter& state)
      : lua_(lua), outline_(outline), owner_(owner), state_(state), queue_(lua_gettop(lua) + 1) {
    lua_newtable(lua_);
  }

  void put_links() {
    for (size_t holder = 0; holder < outline_.size(); ++holder) {
      outline_.push_first_content(holder);
      outline_.for_each(lua_gettop(lua_), [&](int key, int value) {
        const std::optional<size_t> object = outline_.number_of(value);
        if (!object || !outline_.is_plain_key(key)) return;
        state_.put_flag(true);
        state_.put_count(holder);
        put(key);
        state_.put_count(*object);
        state_.put_flag(lua_isfunction(lua_, value));
      });
      lua_pop(lua_, 1);
    }
    state_.put_flag(false);
  }

  void put_records() {
    for (const size_t root : {Outline::kGlobals, Outline::kLocals}) {
      outline_.push_object(root);
      reach(lua_gettop(lua_));
      lua_pop(lua_, 1);
    }
    for (size_t next = 0; next < reached_.size(); ++next) {
      lua_rawgeti(lua_, queue_, static_cast<lua_Integer>(next) + 1);
      put_record(lua_gettop(lua_), reached_[next]);
      lua_pop(lua_, 1);
    }
    state_.put_flag(false);
  }

  bool has_seen_change() const { return has_seen_change_; }

 private:
  struct Reached {
    size_t number;
    /// Where the name of the variable that leads to it is in `names_`.
    size_t name;
  };

  void put_record(int holder, Reached reached) {
    const bool has_variables = reached.number <= Outline::kLocals || lua_isfunction(lua_, holder);
    const bool is_outlined = reached.number < outline_.size();
    name_ = reached.name;
    state_.put_flag(true);
    put(holder);
    if (is_outlined) outline_.push_first_content(reached.number);
    const int first = holder + 1;
    outline_.for_each(holder, [&](int key, int value) {
      if (has_variables) name_variable(key);
      put_entry(is_outlined && outline_.is_plain_key(key) && holds(first, key, value), key, value);
    });
    if (is_outlined && !has_locals(holder, reached.number)) put_removed(holder, first);
    state_.put_flag(false);
    lua_settop(lua_, holder);
  }

  bool has_locals(int holder, size_t number) const {
    return number == Outline::kLocals || lua_isfunction(lua_, holder);
  }

  void put_removed(int holder, int first) {
    outline_.for_each(first, [&](int key, int /*value*/) {
      outline_.push_value(holder, key);
      if (lua_isnil(lua_, -1) && outline_.is_plain_key(key)) put_entry(false, key, lua_gettop(lua_));
    });
  }

  bool holds(int table, int key, int value) const {
    lua_pushvalue(lua_, key);
    lua_rawget(lua_, table);
    const bool same = lua_rawequal(lua_, -1, value) != 0;
    lua_pop(lua_, 1);
    return same;
  }

  void name_variable(int key) {
    name_ = names_.size();
    names_.emplace_back(lua_type(lua_, key) == LUA_TSTRING ? lua_tostring(lua_, key) : "_G");
  }

  void put_entry(bool is_initial, int key, int value) {
    state_.put_flag(true);
    state_.put_flag(is_initial);
    has_seen_change_ = has_seen_change_ || !is_initial;
    put(key);
    put(value);
  }

  void put(int index) {
    if (put_scalar(lua_, index, state_)) return;
    switch (lua_type(lua_, index)) {
      case LUA_TLIGHTUSERDATA:
        return put_tag(SavedTag::MetatableKey, state_);
      case LUA_TTABLE:
        put_tag(SavedTag::Table, state_);
        return state_.put_count(reach(index));
      case LUA_TFUNCTION:
        if (!outline_.number_of(index)) refuse("an iterator, or a function that its top level has not made");
        put_tag(SavedTag::Function, state_);
        return state_.put_count(reach(index));
      default:
        refuse(lua_isthread(lua_, index) ? "a coroutine" : "a list of rows");
    }
  }

  /// Gives an object's number, and has its record written.
  size_t reach(int index) {
    const auto [entry, is_new] = numbers_.try_emplace(lua_topointer(lua_, index));
    if (!is_new) return entry->second;
    entry->second = outline_.number_of(index).value_or(outline_.size() + reached_.size());
    reached_.push_back({entry->second, name_});
    lua_pushvalue(lua_, index);
    lua_rawseti(lua_, queue_, static_cast<lua_Integer>(reached_.size()));
    return entry->second;
  }

  [[noreturn]] void refuse(std::string_view what) const {
    throw RunError(fmt::format(
        "cannot save the variable {} of {}, which holds {}; with --state, keep only numbers, text, "
        "bools, tables and functions of the top level in variables",
        quote(repair_utf8(names_[name_])), quote(owner_), what));
  }

  lua_State* lua_;
  const Outline& outline_;
  const std::string& owner_;
  ByteWriter& state_;
  /// Where the list of the objects in `reached_` is on the stack.
  int queue_;
  std::deque<Reached> reached_;
  std::unordered_map<const void*, size_t> numbers_;
  std::vector<std::string> names_ = {"_G"};
  size_t name_ = 0;
  bool has_seen_change_ = false;
};

}  // namespace

bool save_variables(lua_State* lua, const Outline& outline, const std::string& owner, ByteWriter& state) {
  const StackKeeper keeper(lua);
  VariableWriter writer(lua, outline, owner, state);
  writer.put_links();
  writer.put_records();
  return writer.has_seen_change();
}

}  // namespace storm::lua
