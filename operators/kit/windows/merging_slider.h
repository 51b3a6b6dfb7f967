#pragma once

#include <deque>
#include <string>
#include <unordered_map>

#include "operators/kit/windows/gathering.h"

namespace storm {

/// Slides states that can only be merged, never taken apart. Each key's panes are a queue made of two stacks,
/// so a pane is merged a fixed number of times however many windows it is in.
class MergingSlider final : public Slider {
 public:
  explicit MergingSlider(Summarizer& summarizer)
      : summarizer_(summarizer), merged_(summarizer.make_states()) {}

  void enter(const StateTable& pane) override;
  void leave() override;
  Coroutine emit(Scope window, Output& out) override;
  size_t bytes() const override;

 private:
  /// Its numbers are of states in `merged_`.
  struct Queue {
    /// For each older pane, it and all newer ones of these. The oldest is last.
    std::vector<uint32_t> older;
    /// The newer panes with the key's number in each, and all of them together.
    std::vector<std::pair<const StateTable*, uint32_t>> newer;
    uint32_t all_newer = 0;
  };

  const std::string& packed(const Value& key);
  uint32_t new_state();
  void drop_state(uint32_t state);
  void add(const KeyStates& from, uint32_t id, KeyStates& to, uint32_t to_id);
  void turn_over(Queue& queue);

  Summarizer& summarizer_;
  std::deque<const StateTable*> panes_;
  /// By packed key.
  std::unordered_map<std::string, Queue> queues_;
  std::unique_ptr<KeyStates> merged_;
  uint32_t states_ = 0;
  std::vector<uint32_t> free_states_;
  std::string key_;
  std::string saved_;
};

}  // namespace storm
