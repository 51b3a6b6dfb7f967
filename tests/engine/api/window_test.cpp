#include "engine/api/window.h"

#include "tests/support/catch.h"

namespace storm::test {
namespace {

TEST_CASE("a saved window is shown as it would be written") {
  using enum WindowSpec::Shape;
  const auto shown = [](const WindowSpec& window) { return shown_window(window.describe()); };
  CHECK(shown({.length = 60'000, .slide = 60'000}) == "{length: 1m}");
  CHECK(shown({.length = 90'000, .slide = 1500, .time = FieldRef{{"at"}}}) ==
        "{length: 90s, slide: 1500ms, time: at}");
  CHECK(shown({.shape = Stepping, .length = 86'400'000, .slide = 3'600'000}) == "{length: 1d, step: 1h}");
  CHECK(shown({.shape = Running, .length = 5000, .slide = 5000}) == "{slide: 5s}");
  CHECK(shown({.shape = Sessions, .length = 1'800'000}) == "{gap: 30m}");
  CHECK(shown({.shape = Ordered}) == "{in order}");
  CHECK(shown_window("{length: ") == "{length: ");
}

}  // namespace
}  // namespace storm::test
