#include "operators/kit/formats/path_tally.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include "engine/base/errors.h"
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
  Shared(Paths its_paths, size_t tasks)
      : paths(std::move(its_paths)), found(paths.sought.size()), unfinished(tasks), living(tasks) {}

  std::mutex mutex;
  Paths paths;
  std::vector<bool> found;
  std::set<std::string, std::less<>> keys;
  uint64_t records = 0;
  size_t unfinished;
  size_t living;
  bool warned = false;
};

PathTally::PathTally(const Paths& paths, Context& context)
    : context_(context),
      shared_(context.setup().shared<Shared>(paths, context.task_count())),
      found_(paths.sought.size()),
      lacks_some_(!paths.sought.empty()) {}

PathTally::~PathTally() {
  const std::scoped_lock lock(shared_->mutex);
  if (--shared_->living == 0 && shared_->paths.is_open) warn();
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
  if (shared_->records < (shared_->paths.is_open ? 1 : kTellingRecords) ||
      std::exchange(shared_->warned, true))
    return;
  const std::vector<std::string> keys(shared_->keys.begin(), shared_->keys.end());
  for (size_t i = 0; i < found_.size(); ++i) {
    const std::string& path = shared_->paths.sought[i];
    if (shared_->found[i]) continue;
    std::string hint = keys.empty() ? "check its spelling and letter case" : printable(suggest(path, keys));
    if (std::ranges::count(shared_->paths.unkept, path) > 0)
      hint = R"(to pass on the field of its input, list that in "keep")";
    context_.warn("path " + path, fmt::format("none of {} records had {}, so it was always null; {}",
                                              with_commas(shared_->records), quote(path), hint));
  }
}

void refuse_taken_name(const std::string& place, std::string_view name) {
  throw RunError(
      fmt::format("{}the record has {}, but behind a join that name means a field of another input; give "
                  "that another \"prefix\"",
                  place, quote(name)));
}

}  // namespace storm
