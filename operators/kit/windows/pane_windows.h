#pragma once

#include <memory>

#include "operators/kit/windows/panes.h"

namespace storm {

/// A task that gathers in windows made of panes, in the windows of its input, or over its whole input.
///
/// Open panes, the closed ones of a sliding window and totals so far are all tables of one store. What has
/// been spilled is closed a group of keys at a time, and what the next window needs of it is put back.
class PaneWindows final : public Bolt {
 public:
  PaneWindows(const Gathering& gathering, std::unique_ptr<Summarizer> summarizer, Context& context);

  Coroutine process(Rows rows, Output& out) override;
  Coroutine advance(Watermark watermark, Output& out) override;
  Coroutine finish(Output& out) override;

  bool holds_rows() const override;
  Horizon advanced() const override;
  void resume(int64_t written) override { panes_.finder()->resume(written); }
  void prepare_to_save() override;
  void save(StateWriter& state) override;
  void restore(StateReader& state) override;

 private:
  bool has_shape(WindowSpec::Shape shape) const {
    return gathering_.window && gathering_.window->shape == shape;
  }
  bool is_written(int64_t end) { return panes_.finder() != nullptr && panes_.finder()->is_written(end); }
  std::optional<int64_t> next_end() const;
  void make_room();

  /// Each closes the windows with this end.
  Coroutine close_apart(int64_t end, Output& out);
  Coroutine accumulate(int64_t end, Output& out);
  Coroutine slide_in_memory(int64_t end, Output& out);
  Coroutine slide_by_groups(int64_t end, Output& out);

  const Gathering& gathering_;
  Context& context_;
  std::unique_ptr<Summarizer> summarizer_;
  KeyedStore store_;
  Panes panes_;
  /// Whether a window needs anything of the one before.
  bool overlaps_;
  Summarizer::Position position_;
  /// Has the store's tables up to `entered_`. Null once these have been spilled.
  std::unique_ptr<Slider> slider_;
  int64_t entered_ = kBeforeAllTime;
};

}  // namespace storm
