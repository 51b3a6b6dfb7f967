#include "operators/kit/expression/untyped_comparison.h"

#include "operators/kit/lua/stack.h"
#include "operators/kit/lua/values.h"
#include "operators/kit/types/untyped.h"

namespace storm::lua {
namespace {

/// An argument where a number may be wanted.
struct Operand {
  Operand(lua_State* lua, int at) : type(lua_type(lua, at)) {
    if (type != LUA_TSTRING && type != LUA_TNUMBER) return;
    if (const std::optional<Value> value = to_scalar(lua, at)) number = as_number(*value);
  }

  bool has_number() const { return number && !number->is_null(); }
  bool is_word_for_null() const { return type == LUA_TSTRING && number && number->is_null(); }

  int type;
  std::optional<Value> number;
};

bool is_text_for_bool(lua_State* lua, int text, int flag) {
  if (lua_type(lua, text) != LUA_TSTRING || lua_type(lua, flag) != LUA_TBOOLEAN) return false;
  const std::optional<Value> spelt = as_bool(text_at(lua, text));
  return spelt && spelt->as_bool() == (lua_toboolean(lua, flag) != 0);
}

int equals(lua_State* lua) {
  if (lua_type(lua, 1) != lua_type(lua, 2)) {
    if (is_text_for_bool(lua, 1, 2) || is_text_for_bool(lua, 2, 1)) return 1;
    const Operand left(lua, 1);
    const Operand right(lua, 2);
    if (left.has_number() && right.has_number())
      return std::is_eq(compare_numbers(*left.number, *right.number)) ? 1 : 0;
  }
  return lua_compare(lua, 1, 2, LUA_OPEQ);
}

/// `how` is LUA_OPLT or LUA_OPLE. With `text_is_meant`, a word for null is a word like any other.
int precedes(lua_State* lua, int first, int second, int how, bool text_is_meant = false) {
  if (lua_type(lua, first) != LUA_TSTRING && lua_type(lua, second) != LUA_TSTRING)
    return lua_compare(lua, first, second, how);
  const Operand left(lua, first);
  const Operand right(lua, second);
  if (left.has_number() && right.has_number()) {
    const std::weak_ordering order = compare_numbers(*left.number, *right.number);
    return (how == LUA_OPLT ? std::is_lt(order) : std::is_lteq(order)) ? 1 : 0;
  }
  const Operand& number = left.has_number() || left.type == LUA_TNUMBER ? left : right;
  const Operand& other = &number == &left ? right : left;
  const bool null_among_numbers = !text_is_meant && number.has_number() && other.is_word_for_null();
  if (other.type == LUA_TSTRING && (number.type == LUA_TNUMBER || null_among_numbers))
    return luaL_error(lua, "attempt to compare text that spells no number with a number");
  return lua_compare(lua, first, second, how);
}

template <bool kEqual>
int test_equality(lua_State* lua) {
  lua_pushboolean(lua, static_cast<int>((equals(lua) != 0) == kEqual));
  return 1;
}

template <int kFirst, int kHow>
int test_order(lua_State* lua) {
  lua_pushboolean(lua, precedes(lua, kFirst, 3 - kFirst, kHow, lua_toboolean(lua, 3) != 0));
  return 1;
}

template <bool kGreatest>
int pick_extreme(lua_State* lua) {
  luaL_checkany(lua, 1);
  int best = 1;
  for (int next = 2; next <= lua_gettop(lua); ++next) {
    if (precedes(lua, kGreatest ? best : next, kGreatest ? next : best, LUA_OPLT) != 0) best = next;
  }
  lua_pushvalue(lua, best);
  return 1;
}

}  // namespace

const std::array<UntypedComparison, 6>& untyped_comparisons() {
  static constexpr std::array<UntypedComparison, 6> kAll = {{{"==", "untyped_eq_", test_equality<true>},
                                                             {"~=", "untyped_ne_", test_equality<false>},
                                                             {"<", "untyped_lt_", test_order<1, LUA_OPLT>},
                                                             {"<=", "untyped_le_", test_order<1, LUA_OPLE>},
                                                             {">", "untyped_gt_", test_order<2, LUA_OPLT>},
                                                             {">=", "untyped_ge_", test_order<2, LUA_OPLE>}}};
  return kAll;
}

void order_extremes_as_untyped(lua_State* lua) {
  constexpr std::array<luaL_Reg, 3> kExtremes = {
      {{"max", pick_extreme<true>}, {"min", pick_extreme<false>}, {nullptr, nullptr}}};
  lua_getglobal(lua, LUA_MATHLIBNAME);
  luaL_setfuncs(lua, kExtremes.data(), 0);
  lua_pop(lua, 1);
}

}  // namespace storm::lua
