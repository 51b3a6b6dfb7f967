#include "engine/runtime/task/flood_watch.h"

#include <fmt/core.h>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/tuple/schema.h"

namespace storm {
namespace {

constexpr Duration kPatienceWithWindows = std::chrono::seconds(1);

}  // namespace

Coroutine FloodWatch::watch(Coroutine closing) {
  closing_ = true;
  patient_until_.reset();
  last_end_.reset();
  co_await std::move(closing);
  closing_ = false;
}

void FloodWatch::check(const Rows& rows) {
  if (!closing_ || !context_.stopping() || rows.size() == 0) return;
  const Value& end = rows.column(kWindowFields - 1).back();
  if (!is_time(end)) return;
  const bool is_another = std::exchange(last_end_, end.as_int()).value_or(end.as_int()) != end.as_int();
  if (!patient_until_) patient_until_ = context_.now() + kPatienceWithWindows;
  if (!is_another || context_.now() < *patient_until_) return;
  throw RunError(
      fmt::format("interrupted while {} was still closing windows; {}", quote(context_.component_id()),
                  context_.settings().saves_state ? "the same command goes on from the last checkpoint"
                                                  : "the results are incomplete"));
}

}  // namespace storm
