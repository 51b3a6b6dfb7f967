#include "operators/kit/kafka/window_note.h"

#include <array>
#include <random>

#include "tests/support/catch.h"

namespace storm::kafka {
namespace {

/// The note with which a run begins on a topic of one partition, before one bolt.
WindowNote resumed(const std::optional<Committed>& committed, Extent extent, std::string bolt = "count") {
  return resume_notes(std::array{Found{extent, committed, extent.first}},
                      std::array{WindowedBolt{std::move(bolt)}}, 0)
      .front();
}

/// Of a run that read 301 messages, closed the windows up to 1000 and wrote the next one while it was open.
Committed first_run() {
  WindowNote note = resumed(std::nullopt, {0, 301});
  note.settle(1, 200, std::array{WindowProgress{1000, 2000}});
  note.end(301, std::array{WindowProgress{1000, 2000}});
  return note.to_commit();
}

TEST_CASE("a group's offset is at the end, but the next run goes back to the rows of the open window") {
  CHECK(first_run().offset == 301);
  const WindowNote note = resumed(first_run(), {0, 321});
  CHECK(note.from == 1);
  CHECK(note.read == 301);
  CHECK(note.written == std::vector<int64_t>{1000});
}

TEST_CASE("an offset that somebody else has committed is taken as it is") {
  for (const std::string& metadata :
       std::vector<std::string>{"", "mine", "storm-run/1", "storm-run/1 0 7 9999",
                                "storm-run/1 -1 7 1 5 0 7 0", first_run().metadata}) {
    CAPTURE(metadata);
    const WindowNote note = resumed(Committed{7, metadata}, {0, 321});
    CHECK(note.from == 7);
    CHECK(note.written == std::vector{kBeforeAllTime});
  }
}

TEST_CASE("a bolt with other windows has written none") {
  CHECK(resumed(first_run(), {0, 321}, "other").written == std::vector{kBeforeAllTime});
}

TEST_CASE("a window that was written while open is closed once retention has taken some of its rows") {
  const WindowNote note = resumed(first_run(), {2, 321});
  CHECK(note.from == 301);
  CHECK(note.written == std::vector<int64_t>{2000});
}

TEST_CASE("short runs read every row of a window that is not written, and their note stays small") {
  // A message's time is its offset.
  for (const int64_t length : {1, 10, 1000}) {
    CAPTURE(length);
    std::mt19937_64 random(static_cast<uint64_t>(length));
    std::optional<Committed> committed;
    int64_t end = 0;
    WindowNote note;
    for (int run = 0; run < 2000; ++run) {
      end += 1 + static_cast<int64_t>(random() % 20);
      note = resumed(committed, {0, end});
      REQUIRE(note.from <= std::max<int64_t>(0, note.written.front()));
      const int64_t open_start = (end - 1) / length * length;
      note.end(end, std::array{WindowProgress{open_start - 12 * length, open_start + length}});
      committed = note.to_commit();
      REQUIRE(committed->offset == end);
      REQUIRE(committed->metadata.size() < 4096);
    }
    CHECK(note.from > 0);
  }
}

}  // namespace
}  // namespace storm::kafka
