#pragma once

#include <algorithm>
#include <deque>
#include <optional>

#include "engine/api/context.h"

namespace storm {

inline Helpers helpers_of(Context& context) {
  return {context.setup().threads(), std::bind_front(&Context::offer, &context)};
}

/// Jobs of one task that idle threads may do side by side. The task gets their results in order.
template <typename Result>
class WorkAhead {
 public:
  explicit WorkAhead(Helpers helpers) : helpers_(std::move(helpers)) {}
  WorkAhead(const WorkAhead&) = delete;
  WorkAhead& operator=(const WorkAhead&) = delete;
  ~WorkAhead() { clear(); }

  bool empty() const { return jobs_.empty(); }
  /// Whether it has enough to keep all threads busy.
  bool is_full() const { return jobs_.size() > std::min(helpers_.threads, kMostHelpers); }

  void add(std::function<Result()> make) {
    Job& job = jobs_.emplace_back();
    job.work = std::make_shared<OfferedWork>([&job, run = std::move(make)] { job.result.emplace(run()); });
    if (helpers_.offer) helpers_.offer(job.work);
  }

  /// That of the first. While another thread is at it, this one does later jobs.
  Result take() {
    Job& first = jobs_.front();
    for (auto job = jobs_.begin(); job != jobs_.end() && !first.work->is_over(); ++job)
      job->work->try_to_do();
    first.work->finish();
    Result result = std::move(*first.result);
    jobs_.pop_front();
    return result;
  }

  void clear() {
    for (Job& job : jobs_) job.work->cancel();
    jobs_.clear();
  }

 private:
  /// One task cannot take results faster than so many threads make them.
  static constexpr size_t kMostHelpers = 32;

  struct Job {
    std::shared_ptr<OfferedWork> work;
    std::optional<Result> result;
  };

  Helpers helpers_;
  std::deque<Job> jobs_;
};

}  // namespace storm
