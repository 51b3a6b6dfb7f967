#include "operators/kit/lua/key_tables.h"

#include <unordered_map>

#include "operators/kit/lua/saved_scalars.h"
#include "operators/kit/lua/values.h"

namespace storm::lua {
namespace {

constexpr std::string_view kGlobal = "state";

// A value, and then any shape and the keys and values of each table in the order in which they were first
// met, up to a nil. So no depth of nesting fills the stack.

class DataWriter {
 public:
  DataWriter(lua_State* lua, const Context& context) : lua_(lua), context_(context) {}

  /// Of the value on top of the stack.
  std::string write() {
    lua_newtable(lua_);
    tables_ = lua_gettop(lua_);
    put(tables_ - 1);
    for (size_t next = 1; next <= numbers_.size(); ++next) {
      lua_rawgeti(lua_, tables_, static_cast<lua_Integer>(next));
      if (const std::optional<std::string_view> shape = shape_of(lua_, -1)) {
        put_tag(SavedTag::MetatableKey, out_);
        out_.put_bytes(*shape);
      } else if (lua_getmetatable(lua_, -1) != 0) {
        refuse("a table with a metatable");
      }
      for (lua_pushnil(lua_); lua_next(lua_, tables_ + 1) != 0; lua_pop(lua_, 1)) {
        put(tables_ + 2);
        put(tables_ + 3);
      }
      put_tag(SavedTag::Nil, out_);
      lua_pop(lua_, 1);
    }
    return out_.take();
  }

 private:
  void put(int index) {
    if (put_scalar(lua_, index, out_)) return;
    if (!lua_istable(lua_, index)) refuse(lua_isthread(lua_, index) ? "a coroutine" : "a function");
    const auto [entry, is_new] = numbers_.try_emplace(lua_topointer(lua_, index), numbers_.size());
    put_tag(SavedTag::Table, out_);
    out_.put_count(entry->second);
    if (!is_new) return;
    lua_pushvalue(lua_, index);
    lua_rawseti(lua_, tables_, static_cast<lua_Integer>(numbers_.size()));
  }

  [[noreturn]] void refuse(std::string_view what) const {
    throw RunError(
        fmt::format("cannot save or spill the \"state\" of {}, which holds {}; keep only numbers, text, "
                    "bools and plain tables in it",
                    quote(context_.component_id()), what));
  }

  lua_State* lua_;
  const Context& context_;
  ByteWriter out_;
  /// Where the list of the tables is on the stack.
  int tables_ = 0;
  std::unordered_map<const void*, size_t> numbers_;
};

class DataReader {
 public:
  DataReader(lua_State* lua, std::string_view saved) : lua_(lua), in_(saved) {}

  /// Leaves the value on top of the stack.
  void read() {
    lua_newtable(lua_);
    tables_ = lua_gettop(lua_);
    push_next();
    for (size_t next = 1; next <= count_; ++next) {
      lua_rawgeti(lua_, tables_, static_cast<lua_Integer>(next));
      if (in_.rest().starts_with(static_cast<char>(SavedTag::MetatableKey))) {
        in_.count();
        push(lua_, in_.bytes());
        set_shape(lua_);
      }
      for (push_next(); !lua_isnil(lua_, -1); push_next()) {
        // NaN, which no key can be, is the one value that differs from itself.
        ByteReader::require(lua_rawequal(lua_, -1, -1) != 0);
        push_next();
        lua_rawset(lua_, -3);
      }
      lua_pop(lua_, 2);
    }
  }

 private:
  void push_next() {
    const auto tag = static_cast<SavedTag>(in_.index(static_cast<size_t>(SavedTag::Table) + 1));
    if (push_scalar(lua_, tag, in_)) return;
    const size_t number = in_.index(count_ + 1);
    if (number == count_) {
      lua_newtable(lua_);
      lua_rawseti(lua_, tables_, static_cast<lua_Integer>(++count_));
    }
    lua_rawgeti(lua_, tables_, static_cast<lua_Integer>(number) + 1);
  }

  lua_State* lua_;
  ByteReader in_;
  int tables_ = 0;
  size_t count_ = 0;
};

}  // namespace

KeyTables::KeyTables(Sandbox& sandbox) : sandbox_(sandbox), lua_(sandbox.state()), states_(lua_) {
  // The garbage of states that were spilled before must not count.
  lua_gc(lua_, LUA_GCCOLLECT);
  bytes_before_ = sandbox.bytes();
}

/// Raw, since a program may have given its globals a metatable that raises.
void KeyTables::set_global() const {
  lua_pushglobaltable(lua_);
  push(lua_, kGlobal);
  lua_rotate(lua_, -3, -1);
  lua_rawset(lua_, -3);
  lua_pop(lua_, 1);
}

void KeyTables::lend(uint32_t id) {
  states_.push(id);
  if (lua_isnil(lua_, -1)) {
    lua_pop(lua_, 1);
    lua_newtable(lua_);
  }
  set_global();
}

bool KeyTables::take_back(uint32_t id) {
  const StackKeeper keeper(lua_);
  lua_pushglobaltable(lua_);
  push(lua_, kGlobal);
  const int type = lua_rawget(lua_, -2);
  const int state = lua_gettop(lua_);
  lua_pushnil(lua_);
  const bool is_empty = type == LUA_TNIL || (type == LUA_TTABLE && lua_next(lua_, state) == 0 &&
                                             (shape_of(lua_, state) || lua_getmetatable(lua_, state) == 0));
  lua_pushvalue(lua_, state);
  states_.set(id);
  lua_pushnil(lua_);
  set_global();
  return !is_empty;
}

void KeyTables::resize(size_t keys) {
  for (; size_ > keys; --size_) reset(static_cast<uint32_t>(size_ - 1));
  size_ = keys;
}

void KeyTables::reset(uint32_t id) {
  lua_pushnil(lua_);
  states_.set(id);
}

void KeyTables::renumber(uint32_t from, uint32_t to) {
  states_.push(from);
  states_.set(to);
}

void KeyTables::save(uint32_t id, std::string& out) const {
  const StackKeeper keeper(lua_);
  states_.push(id);
  out += DataWriter(lua_, sandbox_.context()).write();
}

void KeyTables::load(uint32_t id, std::string_view saved) {
  const StackKeeper keeper(lua_);
  DataReader(lua_, saved).read();
  states_.set(id);
}

}  // namespace storm::lua
