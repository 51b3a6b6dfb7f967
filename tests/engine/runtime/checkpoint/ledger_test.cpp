#include "engine/runtime/checkpoint/ledger.h"

#include <filesystem>
#include <random>

#include "tests/support/catch.h"
#include "tests/support/temp_folder.h"

namespace storm {
namespace {

struct Broker {
  std::vector<int64_t> rows;
  std::optional<std::string> receipt;
};

struct Crash {};

/// Throws at about one in so many calls.
struct Fate {
  void tempt() {
    if (odds > 0 && random() % odds == 0) throw Crash();
  }

  std::mt19937 random;
  unsigned odds = 0;
};

class FakeTransaction final : public Transaction {
 public:
  FakeTransaction(Broker& broker, Fate& fate) : broker_(broker), fate_(fate) {}

  TransactionJob job() const override { return {"job", "place"}; }
  std::optional<std::string> last_receipt() const override { return broker_.receipt; }
  bool has_rows() const override { return !rows.empty(); }
  void seal() override {}
  void commit(const std::string& receipt) override {
    fate_.tempt();
    std::ranges::copy(std::exchange(rows, {}), std::back_inserter(broker_.rows));
    broker_.receipt = receipt;
    fate_.tempt();
  }

  std::vector<int64_t> rows;

 private:
  Broker& broker_;
  Fate& fate_;
};

constexpr int64_t kFinalRow = -1;

/// Reads the numbers up to `end`, a few for each checkpoint, whose time stands for its position. It writes
/// those that are even, and a last row at the end.
void run_job(const std::string& path, Broker& broker, Fate& fate, int64_t end) {
  StateFolder folder(path);
  REQUIRE(folder.try_lock());
  const auto warn = [](const std::string& text) { FAIL(text); };
  Ledger ledger(std::make_unique<FakeTransaction>(broker, fate), folder);
  std::vector<int64_t>& rows = dynamic_cast<FakeTransaction&>(ledger.transaction()).rows;
  const std::optional<Checkpoint> last =
      last_committed(folder.load(warn), ledger.last_receipt(), folder, warn);
  ledger.begin(last.has_value());
  const int64_t start = last ? last->time.count() : 0;
  int64_t next = start;
  do {
    for (auto count = fate.random() % 3; count > 0 && next < end; --count, ++next) {
      if (next % 2 == 0) rows.push_back(next);
    }
    const Receipts receipts = ledger.seal(next > start);
    fate.tempt();
    folder.store({.time = Duration(next), .receipts = receipts});
    fate.tempt();
    if (receipts.own != receipts.before) ledger.commit();
  } while (next < end);
  rows.push_back(kFinalRow);
  ledger.finish(Ledger::Ending::Totals);
}

void run_through_crashes(const std::string& path, Broker& broker, Fate& fate, int64_t end) {
  while (true) {
    try {
      return run_job(path, broker, fate, end);
    } catch (const Crash&) {
      continue;
    }
  }
}

TEST_CASE("a ledger has each row committed once, wherever runs crash") {
  for (unsigned seed = 0; seed < 12; ++seed) {
    const test::TempFolder folder;
    Broker broker;
    Fate fate{std::mt19937(seed), 4};
    for (const int64_t end : {7, 7, 8, 11}) run_through_crashes(folder.path("state"), broker, fate, end);
    CHECK(broker.rows == std::vector<int64_t>{0, 2, 4, 6, kFinalRow, kFinalRow, 8, 10, kFinalRow});
  }
}

TEST_CASE("a ledger goes on from its own last commit if the broker has forgotten that") {
  const test::TempFolder folder;
  Broker broker;
  Fate fate;
  run_job(folder.path("state"), broker, fate, 3);
  broker.receipt.reset();
  run_job(folder.path("state"), broker, fate, 5);
  CHECK(broker.rows == std::vector<int64_t>{0, 2, kFinalRow, 4, kFinalRow});
}

TEST_CASE("a ledger refuses a folder behind which rows have been committed") {
  const test::TempFolder folder;
  Broker broker;
  Fate fate;
  run_job(folder.path("state"), broker, fate, 3);
  std::filesystem::copy(folder.path("state"), folder.path("copy"));
  run_job(folder.path("state"), broker, fate, 9);
  CHECK_THROWS_WITH(run_job(folder.path("copy"), broker, fate, 9),
                    ContainsSubstring("would be written twice"));
}

}  // namespace
}  // namespace storm
