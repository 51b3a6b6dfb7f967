#include "operators/kit/formats/path_tally.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include "engine/base/text.h"
#include "engine/config/diagnostics.h"

namespace storm {
namespace {

constexpr uint64_t kTellingRecords = 100;
constexpr size_t kMostShownKeys = 1000;
/// An input that goes on for this long may never end.
constexpr Duration kPatience = std::chrono::seconds(10);

}  // namespace

struct PathTally::Shared {
  Shared(const std::vector<std::string>& its_paths, size_t tasks)
      : paths(its_paths), found(paths.size()), unfinished(tasks), living(tasks) {}

  std::mutex mutex;
  std::vector<std::string> paths;
  std::vector<bool> found;
  std::set<std::string, std::less<>> keys;
  uint64_t records = 0;
  size_t unfinished;
  size_t living;
  bool warned = false;
};

PathTally::PathTally(const std::vector<std::string>& paths, bool is_open, Context& context)
    : context_(context),
      is_open_(is_open),
      shared_(context.setup().shared<Shared>(paths, context.task_count())),
      found_(paths.size()),
      lacks_some_(!paths.empty()) {}

PathTally::~PathTally() {
  const std::scoped_lock lock(shared_->mutex);
  if (--shared_->living == 0 && is_open_) warn();
}

void PathTally::show_key(std::string_view key) {
  const std::scoped_lock lock(shared_->mutex);
  if (shared_->keys.size() < kMostShownKeys && !shared_->keys.contains(key)) shared_->keys.emplace(key);
}

void PathTally::share() {
  if (!lacks_some_) return;
  const std::scoped_lock lock(shared_->mutex);
  for (size_t i = 0; i < found_.size(); ++i) shared_->found[i] = shared_->found[i] || found_[i] != 0;
  lacks_some_ = std::ranges::count(shared_->found, false) > 0;
  shared_->records += records_ - std::exchange(shared_records_, records_);
  if (context_.now() >= kPatience && shared_->records >= kTellingRecords) warn();
}

void PathTally::finish() {
  const std::scoped_lock lock(shared_->mutex);
  if (--shared_->unfinished == 0) warn();
}

void PathTally::warn() {
  if (shared_->records < (is_open_ ? 1 : kTellingRecords) || std::exchange(shared_->warned, true)) return;
  const std::vector<std::string> keys(shared_->keys.begin(), shared_->keys.end());
  for (size_t i = 0; i < found_.size(); ++i) {
    const std::string& path = shared_->paths[i];
    if (shared_->found[i]) continue;
    const std::string hint =
        keys.empty() ? "check its spelling and letter case" : printable(suggest(path, keys));
    context_.warn("path " + path, fmt::format("none of {} records had {}, so it was always null; {}",
                                              with_commas(shared_->records), quote(path), hint));
  }
}

}  // namespace storm
