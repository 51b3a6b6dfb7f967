#include "operators/kit/join/spill_advice.h"

#include <fmt/core.h>

#include <bit>

#include "engine/base/text.h"

namespace storm {
namespace {

std::optional<std::string> advise_on_memory(const JoinPlan& join, size_t tasks, const MemoryWanted& demand) {
  const auto suffices = [&](size_t memory) {
    const GroupMemory share(memory / tasks, join.sides.size());
    return share.sorting.run_bytes >= demand.run_bytes && share.group_bytes >= demand.group_bytes;
  };
  if (suffices(join.memory)) return std::nullopt;
  size_t enough = std::bit_ceil(std::max(join.memory, kMiB));
  while (!suffices(enough)) enough *= 2;
  return fmt::format("its rows do not fit in {}, so raise \"memory\" to {}", format_size(join.memory),
                     format_size(enough));
}

std::optional<std::string> advise_on_threshold(const JoinPlan& join, size_t threshold,
                                               const MemoryWanted& demand) {
  const std::vector<size_t>& rows = demand.group_rows;
  const auto largest = std::max_element(rows.begin() + 1, rows.end());
  if (*largest <= threshold) return std::nullopt;
  const std::string from = quote(join.sides[static_cast<size_t>(largest - rows.begin())].from);
  const bool swapping_helps =
      std::ranges::count_if(rows, [&](size_t count) { return count > threshold; }) == 1;
  const bool symmetric = std::ranges::all_of(
      join.sides, [&](const auto& side) { return side.required == join.sides[0].required; });
  const std::string swap = fmt::format("put {} first in \"inputs\"{} or ", from,
                                       symmetric ? "" : ", changing \"join\" or \"required\" to match,");
  return fmt::format("one key has {} rows of {}, so {}raise \"spill-threshold\" to {}", *largest, from,
                     swapping_helps ? swap : "", *largest);
}

}  // namespace

void merge_demand(MemoryWanted& total, const MemoryWanted& more) {
  total.run_bytes = std::max(total.run_bytes, more.run_bytes);
  total.group_bytes = std::max(total.group_bytes, more.group_bytes);
  total.group_rows.resize(more.group_rows.size());
  for (size_t side = 0; side < more.group_rows.size(); ++side)
    total.group_rows[side] = std::max(total.group_rows[side], more.group_rows[side]);
}

std::string advise_on_spill(const JoinPlan& join, size_t spill_threshold, size_t tasks,
                            const MemoryWanted& demand) {
  std::vector<std::string> parts;
  if (auto advice = advise_on_memory(join, tasks, demand)) parts.push_back(std::move(*advice));
  if (auto advice = advise_on_threshold(join, spill_threshold, demand)) parts.push_back(std::move(*advice));
  return storm::join(parts, "; ");
}

}  // namespace storm
