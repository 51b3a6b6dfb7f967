#include "engine/routing/router.h"

#include <numeric>

#include "engine/routing/key_groupings.h"
#include "engine/routing/scatter.h"

namespace storm {
namespace {

class BroadcastRouter final : public Router {
 public:
  explicit BroadcastRouter(std::vector<size_t> receivers) : receivers_(std::move(receivers)) {}

  void route(const Slice& rows, std::vector<Parcel>& parcels) override {
    for (const size_t task : receivers_) parcels.push_back({task, rows});
  }

 private:
  std::vector<size_t> receivers_;
};

/// Cuts each batch into even slices, which copies nothing. The rows left over go round the receivers in
/// turn, so their totals never differ by more than 1.
class ShuffleRouter final : public Router {
 public:
  ShuffleRouter(std::vector<size_t> receivers, size_t sender)
      : receivers_(std::move(receivers)), next_(sender % receivers_.size()) {}

  void route(const Slice& rows, std::vector<Parcel>& parcels) override {
    const size_t count = receivers_.size();
    const size_t left_over = rows.size % count;
    for (size_t i = 0, offset = 0; offset < rows.size; ++i) {
      const size_t size = rows.size / count + (i < left_over ? 1 : 0);
      parcels.push_back({receivers_[(next_ + i) % count], {rows.batch, rows.offset + offset, size}});
      offset += size;
    }
    next_ = (next_ + left_over) % count;
  }

 private:
  std::vector<size_t> receivers_;
  size_t next_;
};

class GroupingRouter final : public Router {
 public:
  GroupingRouter(std::unique_ptr<Grouping> grouping, size_t tasks)
      : grouping_(std::move(grouping)), tasks_(tasks) {}

  void route(const Slice& rows, std::vector<Parcel>& parcels) override {
    Assignment assignment;
    grouping_->choose(Rows(rows, 0), assignment);
    scatter(rows, assignment, tasks_, parcels);
  }

 private:
  std::unique_ptr<Grouping> grouping_;
  size_t tasks_;
};

}  // namespace

std::vector<size_t> reachable_tasks(GroupingType type, size_t sender_task, size_t sender_worker,
                                    std::span<const size_t> workers) {
  if (type == GroupingType::Global) return {0};
  if (type == GroupingType::Forward) return {sender_task};
  std::vector<size_t> all(workers.size());
  std::iota(all.begin(), all.end(), 0);
  if (type != GroupingType::LocalOrShuffle) return all;
  std::vector<size_t> local = all;
  std::erase_if(local, [&](size_t task) { return workers[task] != sender_worker; });
  return local.empty() ? all : local;
}

std::unique_ptr<Router> make_router(const GroupingPlan& grouping, std::vector<size_t> receivers,
                                    Context& sender) {
  const size_t tasks = receivers.size();
  const auto by = [&](auto chooser) { return std::make_unique<GroupingRouter>(std::move(chooser), tasks); };
  // A custom grouping may drop rows, so it is asked even when there is no choice.
  if (grouping.type == GroupingType::Custom) return by(grouping.make(sender, tasks));
  if (grouping.type == GroupingType::All || tasks == 1)
    return std::make_unique<BroadcastRouter>(std::move(receivers));
  if (grouping.type == GroupingType::Fields) {
    const auto form_of = [&](const KeyFormFactory& make) { return make ? make(sender) : nullptr; };
    return by(fields_grouping(grouping.fields, tasks, collect(grouping.key_forms, form_of)));
  }
  if (grouping.type == GroupingType::PartialKey) return by(partial_key_grouping(grouping.fields, tasks));
  if (grouping.type == GroupingType::Direct) return by(direct_grouping(tasks));
  return std::make_unique<ShuffleRouter>(std::move(receivers), sender.task_index());
}

}  // namespace storm
