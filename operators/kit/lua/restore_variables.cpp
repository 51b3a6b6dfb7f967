#include <fmt/core.h>

#include <cmath>
#include <unordered_set>

#include "engine/base/text.h"
#include "operators/kit/lua/saved_scalars.h"
#include "operators/kit/lua/saved_variables.h"

namespace storm::lua {
namespace {

class VariableReader {
 public:
  VariableReader(lua_State* lua, const Outline& outline, const std::string& owner, bool same_code)
      : lua_(lua), outline_(outline), owner_(owner), same_code_(same_code), objects_(lua_gettop(lua) + 1) {
    lua_newtable(lua_);
    for (const size_t root : {Outline::kGlobals, Outline::kLocals}) {
      outline_.push_object(root);
      match(root);
    }
  }

  /// Matches the old top level's objects with those that this one has left in the same places. Gives whether
  /// it found any, below which there may be more.
  bool follow_links(ByteReader& state) {
    const size_t before = matched_.size();
    for (const int holder = objects_ + 1; state.flag(); lua_settop(lua_, objects_)) {
      const bool knows_holder = push_known(state.count());
      push_next(state);
      const uint64_t number = state.count();
      const int type = state.flag() ? LUA_TFUNCTION : LUA_TTABLE;
      if (!knows_holder || matched_.contains(number)) continue;
      outline_.push_value(holder, holder + 1);
      if (lua_type(lua_, -1) == type && !taken_.contains(lua_topointer(lua_, -1))) match(number);
    }
    return matched_.size() > before;
  }

  std::set<std::string> read_records(ByteReader& state) {
    for (const int holder = objects_ + 1; state.flag(); lua_settop(lua_, objects_)) {
      const Item item = push_next(state);
      ByteReader::require(item.number.has_value());
      if (lua_istable(lua_, holder) && !item.is_new) remove_object_keys(holder);
      for (; state.flag(); lua_settop(lua_, holder)) read_entry(holder, item, state);
    }
    return std::move(gone_);
  }

 private:
  struct Item {
    /// Of a table or a function.
    std::optional<uint64_t> number;
    /// This top level has no such object. A table has been made for it, and a function is nil.
    bool is_new = false;
  };

  void read_entry(int holder, const Item& of_holder, ByteReader& state) {
    const bool is_initial = state.flag();
    const int key = holder + 1;
    const int value = holder + 2;
    const Item of_key = push_next(state);
    const Item of_value = push_next(state);
    const bool is_new_table = of_value.is_new && lua_istable(lua_, value);
    if (lua_isnil(lua_, holder) || !outline_.has_place(holder, key)) {
      if ((!is_initial || is_new_table) && lua_type(lua_, key) == LUA_TSTRING)
        gone_.insert(repair_utf8(lua_tostring(lua_, key)));
      return;
    }
    if (is_initial && !same_code_ && !of_holder.is_new) {
      // The new code may make a global only when it needs it.
      outline_.push_value(holder, key);
      if (of_holder.number != Outline::kGlobals || !is_new_table || !lua_isnil(lua_, -1)) return;
    }
    if ((of_key.is_new && lua_isnil(lua_, key)) || (of_value.is_new && !is_new_table)) {
      if (is_initial) return;
      throw RunError(
          fmt::format("cannot resume {}: a saved variable holds a function that its code no longer "
                      "has; put that back, or start over with an empty --state folder",
                      quote(owner_)));
    }
    const bool is_nan = lua_type(lua_, key) == LUA_TNUMBER && std::isnan(lua_tonumber(lua_, key));
    ByteReader::require(!lua_isnil(lua_, key) && !is_nan && !lua_islightuserdata(lua_, value));
    outline_.set_value(holder, key, value);
  }

  /// Their saved entries come with keys of their own.
  void remove_object_keys(int table) const {
    outline_.for_each(table, [&](int key, int /*value*/) {
      if (outline_.is_plain_key(key)) return;
      lua_pushnil(lua_);
      outline_.set_value(table, key, lua_gettop(lua_));
    });
  }

  /// Pops the object.
  void match(uint64_t number) {
    matched_.insert(number);
    taken_.insert(lua_topointer(lua_, -1));
    lua_rawseti(lua_, objects_, static_cast<lua_Integer>(number));
  }

  bool push_known(uint64_t number) const {
    return lua_rawgeti(lua_, objects_, static_cast<lua_Integer>(number)) != LUA_TNIL;
  }

  Item push_object(SavedTag tag, uint64_t number) const {
    if (!push_known(number) && tag == SavedTag::Table) {
      lua_pop(lua_, 1);
      lua_newtable(lua_);
      lua_pushvalue(lua_, -1);
      lua_rawseti(lua_, objects_, static_cast<lua_Integer>(number));
    }
    return {number, !matched_.contains(number)};
  }

  Item push_next(ByteReader& state) const {
    const auto tag = static_cast<SavedTag>(state.index(static_cast<size_t>(SavedTag::MetatableKey) + 1));
    if (tag == SavedTag::Table || tag == SavedTag::Function) return push_object(tag, state.count());
    if (!push_scalar(lua_, tag, state)) outline_.push_metatable_key();
    return {};
  }

  lua_State* lua_;
  const Outline& outline_;
  const std::string& owner_;
  bool same_code_;
  /// Where the table of this run's objects by their saved numbers is on the stack.
  int objects_;
  /// The saved numbers and the objects that links have led to.
  std::unordered_set<uint64_t> matched_;
  std::unordered_set<const void*> taken_;
  std::set<std::string> gone_;
};

}  // namespace

std::set<std::string> restore_variables(lua_State* lua, const Outline& outline, const std::string& owner,
                                        bool same_code, ByteReader state) {
  const StackKeeper keeper(lua);
  VariableReader reader(lua, outline, owner, same_code);
  const ByteReader links = state;
  while (reader.follow_links(state)) state = links;
  return reader.read_records(state);
}

}  // namespace storm::lua
