#include "operators/kit/windows/merging_slider.h"

#include "engine/tuple/encoding.h"

namespace storm {

const std::string& MergingSlider::packed(const Value& key) {
  key_.clear();
  pack(key_, key);
  return key_;
}

uint32_t MergingSlider::new_state() {
  if (free_states_.empty()) {
    merged_->resize(states_ + 1);
    return states_++;
  }
  const uint32_t state = free_states_.back();
  free_states_.pop_back();
  return state;
}

void MergingSlider::drop_state(uint32_t state) {
  merged_->reset(state);
  free_states_.push_back(state);
}

void MergingSlider::add(const KeyStates& from, uint32_t id, KeyStates& to, uint32_t to_id) {
  saved_.clear();
  from.save(id, saved_);
  to.load(to_id, saved_);
}

void MergingSlider::enter(const StateTable& pane) {
  panes_.push_back(&pane);
  for (uint32_t id = 0; id < pane.size(); ++id) {
    Queue& queue = queues_[packed(pane.key(id))];
    if (queue.newer.empty()) queue.all_newer = new_state();
    queue.newer.emplace_back(&pane, id);
    add(pane.states(), id, *merged_, queue.all_newer);
  }
}

void MergingSlider::turn_over(Queue& queue) {
  drop_state(queue.all_newer);
  for (; !queue.newer.empty(); queue.newer.pop_back()) {
    const auto [pane, id] = queue.newer.back();
    const uint32_t state = new_state();
    if (!queue.older.empty()) add(*merged_, queue.older.back(), *merged_, state);
    add(pane->states(), id, *merged_, state);
    queue.older.push_back(state);
  }
}

void MergingSlider::leave() {
  for (const Value& key : panes_.front()->keys()) {
    const auto found = queues_.find(packed(key));
    Queue& queue = found->second;
    if (queue.older.empty()) turn_over(queue);
    drop_state(queue.older.back());
    queue.older.pop_back();
    if (queue.older.empty() && queue.newer.empty()) queues_.erase(found);
  }
  panes_.pop_front();
}

Coroutine MergingSlider::emit(Scope window, Output& out) {
  StateTable all(summarizer_.make_states(), false);
  for (const auto& [key, queue] : queues_) {
    std::string_view bytes = key;
    const uint32_t id = all.intern(unpack(bytes));
    if (!queue.older.empty()) add(*merged_, queue.older.back(), all.states(), id);
    if (!queue.newer.empty()) add(*merged_, queue.all_newer, all.states(), id);
  }
  co_await summarizer_.emit(window, all, out);
}

size_t MergingSlider::bytes() const {
  constexpr size_t kBytesPerQueue = 160;
  return merged_->bytes() + queues_.size() * kBytesPerQueue;
}

}  // namespace storm
