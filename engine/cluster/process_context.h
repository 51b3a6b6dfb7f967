#pragma once

#include <functional>
#include <future>
#include <thread>

#include "engine/api/coroutine.h"
#include "engine/base/file_descriptor.h"
#include "engine/cluster/job.h"
#include "engine/cluster/task_map.h"
#include "engine/cluster/worker.h"

namespace storm::cluster {

/// What the process of a Storm task has for as long as it lives. It has one thread that never waits but for
/// its next event, and resumes all its coroutines after each.
struct ProcessContext {
  const Job& job;
  const TaskMap& task_map;
  const Start& start;
  Worker& worker;
  /// Any thread may raise it to have them resumed.
  const Event& wakeup;

  const Plan& plan() const { return task_map.plan(); }

  /// Pauses while another thread does what may wait for a disk or a broker. Throws what that threw.
  /// Dropping the coroutine waits for it too.
  Coroutine in_background(std::function<void()> work) const {
    std::packaged_task<void()> task(std::move(work));
    std::future<void> result = task.get_future();
    const std::jthread thread([&] {
      task();
      wakeup.raise();
    });
    while (result.wait_for(Duration()) != std::future_status::ready) co_await Pause::yield();
    result.get();
  }
};

inline Duration time_of_day() {
  return std::chrono::system_clock::now().time_since_epoch();
}

}  // namespace storm::cluster
