#include "engine/runtime/task/flood_watch.h"

#include <fmt/core.h>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/tuple/schema.h"

namespace storm {
namespace {

constexpr Duration kPatienceWithFloods = std::chrono::seconds(1);

}  // namespace

Coroutine FloodWatch::watch(Coroutine emitting) {
  watching_ = true;
  patient_until_.reset();
  last_end_.reset();
  co_await std::move(emitting);
  watching_ = false;
}

void FloodWatch::check(const Rows& rows, bool windowed) {
  if (!watching_ || !context_.stopping() || rows.size() == 0) return;
  const Value end = windowed ? rows.column(kWindowFields - 1).back() : Value();
  const bool is_another_window =
      is_time(end) && std::exchange(last_end_, end.as_int()).value_or(end.as_int()) != end.as_int();
  const bool is_saved = context_.settings().saves_state;
  if (!patient_until_) patient_until_ = context_.now() + kPatienceWithFloods;
  if (!(is_saved || is_another_window) || context_.now() < *patient_until_) return;
  throw RunError(fmt::format(
      "interrupted while {} was still {}; {}", quote(context_.component_id()),
      windowed ? "closing windows" : "emitting the rows that it held",
      is_saved ? "the same command goes on from the last checkpoint" : "the results are incomplete"));
}

}  // namespace storm
