#pragma once

#include <functional>
#include <lua.hpp>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "operators/kit/lua/stack.h"

namespace storm::lua {

/// The tables and functions that a program's top level has left within reach, numbered, with what each held.
///
/// Every place that holds a value is a key of a *holder*. A table has its own keys, and one more for its
/// metatable. The top-level locals are a holder too, by name. Where several locals have one name, each is
/// instead a key of the functions that use it.
///
/// It keeps all these objects alive. Indices into the stack are absolute, and the stack is left as it was.
class Outline {
 public:
  static constexpr size_t kGlobals = 0;
  static constexpr size_t kLocals = 1;

  /// Before the top level runs, to learn the library.
  explicit Outline(lua_State* lua);
  /// Once it has run.
  void complete();

  size_t size() const { return numbers_.size(); }
  std::optional<size_t> number_of(int index) const;
  void push_object(size_t number) const { objects_.push(number); }
  /// A table of the keys that the holder had when the outline was completed, with their values.
  void push_first_content(size_t number) const { contents_.push(number); }
  void push_metatable_key() const { lua_pushlightuserdata(lua_, nullptr); }
  /// Whether it is a key that a later run can look up, as it cannot a table or a function.
  bool is_plain_key(int index) const;

  /// Calls `visit` with the indices of each key and value, of which only a local's may be nil.
  void for_each(int holder, const std::function<void(int key, int value)>& visit) const;
  /// False for a local that the program does not have.
  bool has_place(int holder, int key) const;
  void push_value(int holder, int key) const;
  /// Does nothing if it has no such place.
  void set_value(int holder, int key, int value) const;

 private:
  /// An upvalue of a function.
  struct Local {
    size_t function;
    int upvalue;
    const void* identity;
    bool has_namesake = false;
  };

  void add(int index);
  void explore(bool as_library);
  bool is_of_library(int function) const;
  bool is_locals(int holder) const { return lua_topointer(lua_, holder) == locals_holder_; }
  /// Pushes the function that has the local, and gives the number of its upvalue; or pushes nil and gives 0.
  int push_user_of(int holder, int key) const;
  void set_metatable(int table, int metatable) const;

  lua_State* lua_;
  RegistryList objects_;
  RegistryList contents_;
  std::unordered_map<const void*, size_t> numbers_;
  /// An empty table stands for the locals.
  const void* locals_holder_ = nullptr;
  std::map<std::string, Local, std::less<>> locals_;
};

}  // namespace storm::lua
