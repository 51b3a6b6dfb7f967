#include "engine/runtime/checkpoint/committer.h"

namespace storm {

Committer::Committer(Environment& environment, size_t component, size_t task, Spout& spout)
    : environment_(environment),
      source_(environment.plan.components[component].first_source + task),
      spout_(spout),
      windowed_(windowed_bolts_behind(environment.plan, component)),
      keeper_(windowed_.empty() ? nullptr : spout.window_keeper()) {}

SavedTask Committer::position() const {
  StateWriter state;
  spout_.save(state);
  return {state.take(), state.blobs()};
}

void Committer::commit(const SavedTask& position) const {
  StateReader state = position.reader();
  spout_.commit(state);
}

WrittenWindows Committer::resume() const {
  if (keeper_ == nullptr) return {};
  std::vector<WindowedBolt> bolts;
  for (const size_t index : windowed_) {
    const Component& bolt = environment_.plan.components[index];
    const WindowSpec& window = *bolt.window();
    bolts.push_back({bolt.id + " " + window.describe(), !window.time});
    if (!window.time || window.lag || window.follows_input) continue;

    environment_.say(Severity::Note, bolt.id, "lag",
                     R"(with no "lag", its windows never close for good, so each run writes them all anew)");
  }
  const WindowKeeper::Resumption resumption = keeper_->resume(bolts);
  environment_.resumption.add(source_, resumption.finite_splits);
  WrittenWindows written;
  for (size_t i = 0; i < bolts.size(); ++i) {
    if (!bolts[i].by_clock) written[environment_.plan.components[windowed_[i]].id] = resumption.written[i];
  }
  return written;
}

void Committer::commit_settled(const SavedTask& settled, const SavedTask& read,
                               std::span<const WindowProgress> windows) const {
  if (keeper_ == nullptr) return commit(settled);
  const auto own = collect(windowed_, [&](size_t bolt) { return windows[bolt]; });
  StateReader settled_state = settled.reader();
  StateReader read_state = read.reader();
  keeper_->commit_settled(settled_state, read_state, own);
}

void Committer::commit_end(const SavedTask& read, std::span<const WindowProgress> windows) const {
  if (keeper_ == nullptr) return commit(read);
  std::vector<WindowProgress> own;
  for (const size_t bolt : windowed_) {
    own.push_back(windows[bolt]);
    // What it has emitted may be in the open windows of a later bolt, which will need it again.
    if (!windowed_bolts_behind(environment_.plan, bolt).empty()) own.back().written = kBeforeAllTime;
  }
  StateReader state = read.reader();
  keeper_->commit_end(state, own);
}

}  // namespace storm
