#include "operators/kit/kafka/opening.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "engine/base/text.h"

namespace storm::kafka {
namespace {

/// A broker's refusal may pass, as while a leader is chosen or a coordinator loads its groups.
template <typename Ask>
auto persist(const std::string& what, Ask ask) {
  constexpr Duration kRetryPause = std::chrono::milliseconds(100);
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (true) {
    try {
      return ask();
    } catch (const RequestError& error) {
      if (std::chrono::steady_clock::now() >= deadline)
        throw RunError(fmt::format("cannot get the offsets of {}: {}", what, error.what()));
    }
    std::this_thread::sleep_for(kRetryPause);
  }
}

}  // namespace

Opening::Opening(Consumer& consumer, const std::optional<std::string>& group, bool until_end) {
  Client& client = consumer.client();
  const size_t partitions = client.reach_topic();
  cluster_id = client.cluster_id();
  // The group comes first, so that none of its offsets is newer than the extents.
  if (group)
    committed = persist("the group " + quote(*group), [&] { return consumer.committed({}, partitions); });
  committed.resize(partitions);
  const auto extents_by = [&](const Consumer& asker) {
    return persist("the topic " + quote(client.endpoint().topic),
                   [&] { return asker.extents({}, partitions); });
  };
  extents = extents_by(consumer);
  const auto is_within = [](const std::optional<Committed>& one, Extent extent) {
    return !one || one->offset <= extent.end;
  };
  if (!until_end && std::ranges::equal(committed, extents, is_within)) return;
  // To a consumer of committed messages, a partition ends where its oldest open transaction begins.
  Endpoint uncommitted = client.endpoint();
  uncommitted.properties.emplace_back("isolation.level", "read_uncommitted");
  extents = extents_by(Consumer(uncommitted, std::nullopt));
}

}  // namespace storm::kafka
