#include "operators/kit/join/joiner.h"
#include "operators/kit/join/key_products.h"

namespace storm {
namespace {

class RowJoiner final : public Joiner {
 public:
  RowJoiner(const JoinPlan& join, size_t width, SpillStore& store)
      : products_(join, 0, store), joined_(width) {}

  Coroutine join(KeyGroups& groups, std::span<const Value> bounds, Output& out) override {
    joined_.set_leading(bounds);
    while (products_.fill(groups, joined_, out.stream().batch_rows())) {
      joined_.move_to(out.stream());
      co_await Pause::yield();
    }
    joined_.move_to(out.stream());
    co_await out.room();
  }

 private:
  KeyProducts products_;
  JoinedRows joined_;
};

}  // namespace

JoinerPlan plan_row_joiner(const JoinPlan& join, std::span<const Field> bounds, const Planning& planning) {
  return {.fields = joined_fields(join, planning, bounds),
          .make = [](const JoinPlan& plan, std::span<const StreamSpec> streams, SpillStore& store,
                     Context& /*context*/) {
            return std::make_unique<RowJoiner>(plan, streams.front().schema.size(), store);
          }};
}

}  // namespace storm
