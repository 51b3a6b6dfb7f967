#include "operators/kit/formats/path_tally.h"

#include <fmt/core.h>

#include "engine/base/text.h"

namespace storm {
namespace {

constexpr uint64_t kTellingRecords = 100;
/// An input that goes on for this long may never end.
constexpr Duration kPatience = std::chrono::seconds(10);

}  // namespace

void PathTally::add(size_t records, std::span<const uint8_t> found, Context& context) {
  for (size_t i = 0; i < found.size(); ++i) {
    if (found[i] != 0 && !found_[i]) found_[i] = true;
  }
  records_ += records;
  if (context.now() >= kPatience) warn(context);
}

void PathTally::finish_task(Context& context) {
  if (--unfinished_ == 0) warn(context);
}

void PathTally::warn(Context& context) {
  if (warned_ || records_ < kTellingRecords || warned_.exchange(true)) return;
  for (size_t i = 0; i < paths_.size(); ++i) {
    if (found_[i]) continue;
    context.warn(
        "path " + paths_[i],
        fmt::format("none of {} records had {}, so it was always null; check its spelling and letter case",
                    with_commas(records_), quote(paths_[i])));
  }
}

}  // namespace storm
