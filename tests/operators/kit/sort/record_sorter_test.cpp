#include "operators/kit/sort/record_sorter.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <thread>

#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

using Pair = std::pair<std::string, std::string>;

/// A second store, which also knows what has not been dropped.
class StoreInMemory final : public SpillStore {
 public:
  Block put(std::string_view bytes) override {
    blocks.emplace(++last_, bytes);
    return {bytes.size(), last_};
  }
  void get(const Block& block, char* out) override { std::ranges::copy(blocks.at(block.offset), out); }
  void drop(const Block& block) noexcept override { blocks.erase(block.offset); }

  std::map<uint64_t, std::string> blocks;

 private:
  uint64_t last_ = 0;
};

/// Of bytes that are not zero, behind a start that all keys share.
std::string random_key(Dice& dice, size_t shared, size_t longest, size_t letters) {
  std::string key(shared, 's');
  for (size_t size = dice.below(longest + 1); size > 0; --size)
    key += static_cast<char>(255 - dice.below(letters));
  return key;
}

std::vector<Pair> take(RunMerger& sorted, size_t count) {
  std::vector<Pair> taken;
  for (; taken.size() < count && !sorted.empty(); sorted.pop())
    taken.emplace_back(sorted.front().key(), sorted.front().payload());
  return taken;
}

TEST_CASE("a sorter agrees with a stable sort, whatever its memory and however adding and taking alternate") {
  Dice dice(5);
  for (int trial = 0; trial < 60; ++trial) {
    const auto shared = dice.pick<size_t>({0, 0, 5, 30, 300});
    const auto longest = dice.pick<size_t>({0, 3, 8, 20});
    const auto letters = dice.pick<size_t>({2, 255});
    StoreInMemory store;
    SortMemory memory(dice.pick<size_t>({0, 256 * kKiB, 64 * kMiB}), 1);
    memory.has_spare_stage = dice.one_in(2);
    memory.helpers.offer = [&](const std::shared_ptr<OfferedWork>& work) {
      if (dice.one_in(2)) work->try_to_do();
    };
    {
      RecordSorter sorter(memory, store);
      std::vector<Pair> rest;
      for (int64_t rounds = dice.between(1, 3); rounds > 0; --rounds) {
        for (size_t count = dice.below(1500); count > 0; --count) {
          rest.emplace_back(random_key(dice, shared, longest, letters),
                            std::to_string(count) + std::string(dice.one_in(500) ? 100 * kKiB : 0, 'p'));
          sorter.add(rest.back().first, rest.back().second);
        }
        std::ranges::stable_sort(rest, {}, &Pair::first);
        const size_t count = rounds == 1 ? rest.size() : dice.below(rest.size() + 1);
        RunMerger& sorted = sorter.sort();
        const auto end = rest.begin() + static_cast<ptrdiff_t>(count);
        INFO("trial " << trial);
        REQUIRE(std::ranges::equal(take(sorted, count), std::span(rest.begin(), end)));
        rest.erase(rest.begin(), end);
        REQUIRE(sorted.empty() == rest.empty());
        REQUIRE(memory.held_bytes <= memory.run_bytes);
      }
      sorter.sort();
      CHECK(memory.wanted_bytes == 0);
    }
    CHECK(store.blocks.empty());
  }
}

TEST_CASE("the last merge agrees with a stable sort, however many keys are equal and whoever helps") {
  Dice dice(6);
  for (int trial = 0; trial < 8; ++trial) {
    const auto shared = dice.pick<size_t>({0, 30});
    const auto longest = std::to_array<size_t>({0, 2, 8, 20})[trial % 4];
    const auto letters = dice.pick<size_t>({2, 255});
    StoreInMemory store;
    SortMemory memory(64 * kMiB, 1);
    memory.stage_bytes = dice.pick<size_t>({64 * kKiB, kMiB});
    std::vector<std::jthread> threads;
    memory.helpers = {dice.pick<size_t>({1, 64}), [&](const std::shared_ptr<OfferedWork>& work) {
                        if (dice.one_in(2)) threads.emplace_back([work] { work->try_to_do(); });
                      }};
    RecordSorter sorter(memory, store);
    std::vector<Pair> all;
    for (int count = 0; count < 20'000; ++count) {
      all.emplace_back(random_key(dice, shared, longest, letters),
                       std::to_string(count) + std::string(dice.one_in(10'000) ? kMiB : 100, 'p'));
      sorter.add(all.back().first, all.back().second);
    }
    std::ranges::stable_sort(all, {}, &Pair::first);
    RunMerger& sorted = sorter.sort_for_good();
    INFO("trial " << trial);
    CHECK_FALSE(sorter.empty());
    REQUIRE(std::ranges::equal(take(sorted, SIZE_MAX), all));
    CHECK(sorter.empty());
    CHECK(memory.wanted_bytes == 0);
  }
}

TEST_CASE("a spill file is compressed, has no name, and keeps blocks while others are dropped") {
  const TempFolder folder;
  const std::shared_ptr<SpillStore> store = make_spill_file(folder.path(), "join");
  CHECK(store->put(std::string(10'000, 'a')).stored_size < 100);

  Dice dice(1);
  std::string noise(600 * kKiB, '\0');
  for (char& byte : noise) byte = static_cast<char>(dice.below(256));
  std::vector<SpillStore::Block> blocks(4);
  for (SpillStore::Block& block : blocks) block = store->put(noise);
  CHECK(std::filesystem::is_empty(folder.path()));
  store->drop(blocks[1]);
  store->drop(blocks[2]);
  for (const SpillStore::Block& kept : {blocks[0], blocks[3]}) {
    std::string back(kept.size, '\0');
    store->get(kept, back.data());
    CHECK(std::ranges::equal(back, noise));
  }
}

TEST_CASE("a spill folder that is missing is named") {
  const TempFolder folder;
  const std::shared_ptr<SpillStore> store = make_spill_file(folder.path("absent"), "join");
  CHECK_THROWS_WITH(store->put("rows"),
                    "\"join\" cannot spill to " + folder.path("absent") +
                        ": No such file or directory; set TMPDIR to a folder that has room");
}

}  // namespace
}  // namespace storm::test
