#include "operators/kit/expression/formula.h"
#include "tests/fuzz/targets.h"
#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

TEST_CASE("kernels give what Lua does on seeded expressions") {
  Dice dice(1);
  for (int round = 0; round < 300; ++round) {
    std::string choices(static_cast<size_t>(dice.between(4, 40)), '\0');
    for (char& choice : choices) choice = static_cast<char>(dice.below(256));
    REQUIRE_NOTHROW(fuzz::expression(choices));
  }
}

TEST_CASE("the pure part of Lua has steps, and the rest none") {
  const auto has_steps = [](const std::string& code) {
    Diagnostics diagnostics;
    const lua::Formula formula =
        lua::check_expression(Node::scalar(code, {}), "it", {{{"a"}, {"b"}}}, diagnostics);
    REQUIRE_FALSE(diagnostics.has_errors());
    return !formula.steps.empty();
  };
  for (const char* code :
       {"a * b >= 100 and t['b'] ~= 'x'", "a.items[1].sku:upper() .. #b", "round(a / 3, 2)",
        "contains({1, 2}, math.floor(a))", "({get = 1, ['x-y'] = 'z'})[a]"})
    CHECK(has_steps(code));
  for (const char* code :
       {"math.random(a)", "a:match('x')", "{x = a}", "(function() return a end)()", "a & b"})
    CHECK_FALSE(has_steps(code));
}

}  // namespace

}  // namespace storm::test
