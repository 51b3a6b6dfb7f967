#include "operators/kit/state/key_runs.h"

#include "engine/base/scratch_folder.h"
#include "tests/support/catch.h"

namespace storm::test {
namespace {

StateTable table_of_ints(int64_t first, int64_t end) {
  StateTable table(std::make_unique<NoStates>(), true);
  for (int64_t key = first; key < end; ++key)
    table.keep_until(table.intern(Value::of_int(key)), kAfterAllTime);
  return table;
}

TEST_CASE("the filter of spilled keys grows with them up to its bound, and forgets none") {
  const size_t bound = GENERATE(size_t{0}, 4 * kKiB, 1024 * kMiB);
  const std::shared_ptr<SpillStore> store = make_spill_file(temporary_folder(), "test");
  KeyRuns runs(*store, bound);
  int64_t keys = 0;
  for (const int64_t more : {1, 2, 100, 5, 5, 3000, 1}) {
    runs.add(table_of_ints(keys, keys + more), 0);
    keys += more;
    CHECK(runs.filter_bytes() <= std::min(bound + 8, 64 * static_cast<size_t>(keys)));
    int64_t found = 0;
    for (int64_t key = 0; key < keys; ++key) found += runs.has(Value::of_int(key)) ? 1 : 0;
    CHECK(found == keys);
    CHECK_FALSE(runs.has(Value::of_int(keys)));
  }
}

}  // namespace
}  // namespace storm::test
