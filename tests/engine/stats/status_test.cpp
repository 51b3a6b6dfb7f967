#include "engine/stats/status.h"

#include "tests/support/catch.h"

namespace storm {
namespace {

using namespace std::chrono_literals;

RunStatus running() {
  RunStatus status{Plan()};
  status.phase = RunStatus::Phase::Running;
  status.components = {{.id = "read", .type = "kafka-reader", .is_spout = true, .has_broker = true}};
  return status;
}

TEST_CASE("a run is unhealthy once its broker has been away for the stated time") {
  RunStatus status = running();
  CHECK(!status.problem(1h));
  status.components.front().outage = Outage{10s, "refused"};
  CHECK(!status.problem(39s));
  CHECK(status.problem(40s) == R"("read" has had no broker for 30s: refused)");
  CHECK_THAT(status.json(40s),
             ContainsSubstring(R"("healthy": false)") && ContainsSubstring(R"("state": "down")"));
}

TEST_CASE(
    "a run is unhealthy once a checkpoint has been under way for that long, however old the last one is") {
  RunStatus status = running();
  status.confirmed_at = 1s;
  CHECK(!status.problem(1h));
  status.unconfirmed_since = 1h;
  CHECK(!status.problem(1h + 29s));
  CHECK(status.problem(1h + 45s) == "a checkpoint has been under way for 45s");
}

}  // namespace
}  // namespace storm
