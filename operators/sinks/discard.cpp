#include "engine/api/registry.h"

namespace storm {
namespace {

class Discard final : public Bolt {
 public:
  Coroutine process(Rows /*rows*/, Output& /*out*/) override { return {}; }
};

SinkPlan plan_discard(const Planning& /*planning*/) {
  return {.make = [](Context& /*context*/) { return std::make_unique<Discard>(); },
          .destination = {Destination::Kind::Nowhere}};
}

}  // namespace

OperatorSpec discard_operator() {
  return {.name = "discard",
          .summary = "Drops its input. If nothing else prints to stdout, the stats table does.",
          .example = R"(spouts:
  - {id: load, type: generator, options: {count: 1000}}
bolts:
  - {id: end, type: discard}
streams:
  - {from: load, to: end}
)",
          .plan = plan_discard};
}

}  // namespace storm
