#include "engine/routing/scatter.h"

#include <array>

namespace storm {
namespace {

/// Neighbouring rows often go to the same task, and each would wait for the other's count to be stored.
/// So the rows are cut into stripes that are counted side by side.
constexpr size_t kStripes = 4;

/// Replaces each task by the place of its row in the sorted batch, and gives the end of each task's stretch.
std::vector<uint32_t> to_places(std::span<uint32_t> entries, size_t tasks) {
  const size_t length = entries.size() / kStripes;
  std::vector<std::array<uint32_t, kStripes>> next(tasks);
  const auto for_each_entry = [&](auto visit) {
    for (size_t i = 0; i < length; ++i) {
#pragma GCC unroll 4
      for (size_t stripe = 0; stripe < kStripes; ++stripe) visit(entries[stripe * length + i], stripe);
    }
    for (size_t i = kStripes * length; i < entries.size(); ++i) visit(entries[i], kStripes - 1);
  };
  for_each_entry([&](uint32_t task, size_t stripe) { ++next[task][stripe]; });
  std::vector<uint32_t> ends(tasks);
  uint32_t place = 0;
  for (size_t task = 0; task < tasks; ++task) {
    for (uint32_t& count : next[task]) place += std::exchange(count, place);
    ends[task] = place;
  }
  for_each_entry([&](uint32_t& entry, size_t stripe) { entry = next[entry][stripe]++; });
  return ends;
}

template <typename T>
Buffer<T> permute(const T* from, std::span<const uint32_t> rows, std::span<const uint32_t> places) {
  Buffer<T> column;
  column.resize(places.size());
  T* to = column.data();
  if (rows.empty()) {
    for (size_t i = 0; i < places.size(); ++i) to[places[i]] = from[i];
  } else {
    for (size_t i = 0; i < places.size(); ++i) to[places[i]] = from[rows[i]];
  }
  return column;
}

}  // namespace

void scatter(const Slice& rows, Assignment& assignment, size_t tasks, std::vector<Parcel>& parcels) {
  const Batch& from = *rows.batch;
  const std::vector<uint32_t> ends = to_places(assignment.tasks, tasks);
  const std::span<const uint32_t> places = assignment.tasks;
  const auto sorted = std::make_shared<Batch>(Batch{.size = places.size(), .text = from.text});
  for (const Buffer<Value>& column : from.columns) {
    sorted->columns.push_back(permute(column.data() + rows.offset, assignment.rows, places));
  }
  if (!from.origins.empty())
    sorted->origins = permute(from.origins.data() + rows.offset, assignment.rows, places);
  for (size_t task = 0, start = 0; task < tasks; start = ends[task++]) {
    if (ends[task] > start) parcels.push_back({task, {sorted, start, ends[task] - start}});
  }
}

}  // namespace storm
