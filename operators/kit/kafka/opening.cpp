#include "operators/kit/kafka/opening.h"

#include <algorithm>

#include "engine/base/text.h"

namespace storm::kafka {

Opening::Opening(Consumer& consumer, const Subscription& subscription) {
  const auto& [topics, group, start, until_end] = subscription;
  Client& client = consumer.client();
  const std::vector<TopicPartition> partitions = client.reach(topics);
  cluster_id = client.cluster_id();
  // The group and the time come first, so that none of their offsets is newer than the extents.
  if (group) persist("the group " + quote(*group), [&] { committed = consumer.committed(partitions); });
  if (start != Subscription::kEarliest && start != Subscription::kLatest)
    persist(topics.describe(),
            [&] { starts = consumer.offsets_at(partitions, std::max<int64_t>(subscription.start, 0)); });
  persist(topics.describe(), [&] { extents = consumer.extents(partitions); });
  const auto is_within = [&](const auto& entry) {
    return entry.second.offset <= extents.at(entry.first).end;
  };
  if (until_end || !std::ranges::all_of(committed, is_within)) {
    // To a consumer of committed messages, a partition ends where its oldest open transaction begins.
    Endpoint uncommitted = client.endpoint();
    uncommitted.properties.emplace_back("isolation.level", "read_uncommitted");
    const Consumer asker(uncommitted, std::nullopt);
    persist(topics.describe(), [&] { extents = asker.extents(partitions); });
  }
  for (const auto& [partition, extent] : extents)
    starts.try_emplace(partition, start == Subscription::kEarliest ? extent.first : extent.end);
  for (const auto& [partition, commit] : committed) starts[partition] = commit.offset;
}

}  // namespace storm::kafka
