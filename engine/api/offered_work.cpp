#include "engine/api/offered_work.h"

#include <utility>

namespace storm {

void OfferedWork::do_once() noexcept {
  try {
    if (!over_) std::exchange(job_, nullptr)();
  } catch (...) {
    error_ = std::current_exception();
  }
  over_ = true;
}

void OfferedWork::try_to_do() noexcept {
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) do_once();
}

void OfferedWork::finish() {
  const std::scoped_lock lock(mutex_);
  do_once();
  if (error_) std::rethrow_exception(error_);
}

void OfferedWork::cancel() noexcept {
  const std::scoped_lock lock(mutex_);
  job_ = nullptr;
  over_ = true;
}

}  // namespace storm
