#pragma once

#include <set>
#include <string>

#include "engine/tuple/bytes.h"
#include "operators/kit/lua/outline.h"

// A program's variables as bytes. Code is not saved: the next run's top level makes its functions anew, and
// the saved outline says where to find each.
//
//   links:   holder, key, object, whether that is a function; for each object that the top level left in one
//   records: holder; then for each key: whether the top level left it so, the key and the value
//
// Both lists, and each record's keys, have a true flag before each item and a false one at the end. Objects
// are numbered as in the outline, and further tables behind those.

namespace storm::lua {

/// False if all are as the top level left them. Throws a RunError that names the variable if one holds what
/// cannot be saved.
bool save_variables(lua_State* lua, const Outline& outline, const std::string& owner, ByteWriter& state);

/// Puts the saved values in place of those that the top level has just given. If it is not the `same_code`,
/// whatever the old code never changed keeps its new value. Gives the names of the locals that are gone.
std::set<std::string> restore_variables(lua_State* lua, const Outline& outline, const std::string& owner,
                                        bool same_code, ByteReader state);

}  // namespace storm::lua
