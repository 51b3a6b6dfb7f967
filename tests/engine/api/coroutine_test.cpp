#include "engine/api/coroutine.h"

#include <memory>
#include <stdexcept>
#include <string>

#include "tests/support/catch.h"

namespace storm::test {
namespace {

Coroutine inner(std::string& trace, bool fails) {
  trace += "b";
  co_await Pause();
  co_await Pause::until_readable(7);
  if (fails) throw std::runtime_error("it failed");
  trace += "c";
}

Coroutine outer(std::string& trace, bool fails) {
  trace += "a";
  co_await Coroutine();
  co_await inner(trace, fails);
  trace += "d";
  co_await Pause::yield();
  trace += "e";
}

Coroutine hold(std::shared_ptr<int> held) {
  co_await Pause::yield();
  ++*held;
}

TEST_CASE("Coroutine starts at once and stops at each pause, however deep") {
  std::string trace;
  const Coroutine work = outer(trace, false);
  CHECK(trace == "ab");
  CHECK(work.pause().readable == 7);
  work.resume();
  CHECK(trace == "abcd");
  CHECK(work.pause().reason == Pause::Reason::Yield);
  CHECK_FALSE(work.done());
  work.resume();
  CHECK(trace == "abcde");
  CHECK(work.done());
}

TEST_CASE("Coroutine hands up what inner work throws") {
  std::string trace;
  const Coroutine work = outer(trace, true);
  work.resume();
  CHECK_THROWS_WITH(work.done(), "it failed");
  CHECK(trace == "ab");
}

TEST_CASE("Coroutine that is dropped lets go of what it holds") {
  const auto held = std::make_shared<int>(0);
  {
    const Coroutine work = hold(held);
    CHECK(held.use_count() == 2);
  }
  CHECK(held.use_count() == 1);
  CHECK(*held == 0);
}

}  // namespace
}  // namespace storm::test
