#include "operators/kit/windows/pane_windows.h"

#include "engine/api/saved_time.h"

namespace storm {

PaneWindows::PaneWindows(const Gathering& gathering, std::unique_ptr<Summarizer> summarizer, Context& context)
    : gathering_(gathering),
      context_(context),
      summarizer_(std::move(summarizer)),
      store_(gathering_layout(gathering, *summarizer_), task_memory(gathering.keyed.memory, context),
             context),
      panes_(gathering, *summarizer_, store_, context),
      overlaps_(gathering.window && !gathering.window->tumbles()) {}

Coroutine PaneWindows::process(Rows rows, Output& /*out*/) {
  if (gathering_.is_cleared_by(rows)) {
    slider_.reset();
    panes_.settle();
    store_.clear();
  } else if (gathering_.feeds[rows.input()] != Gathering::Feed::Signals) {
    panes_.add(rows);
    make_room();
  }
  return {};
}

void PaneWindows::make_room() {
  if (store_.make_room(slider_ ? slider_->bytes() : 0)) slider_.reset();
}

/// Empty windows are jumped over.
std::optional<int64_t> PaneWindows::next_end() const {
  const std::optional<int64_t> first = store_.first_end();
  return first && overlaps_ && *first <= position_.end ? gathering_.window->pane_end(position_.end) : first;
}

Coroutine PaneWindows::advance(Watermark watermark, Output& out) {
  panes_.settle();
  if (PaneFinder* finder = panes_.finder()) finder->close(watermark.closed);
  if (has_shape(WindowSpec::Shape::Running)) {
    if (position_.start == kAfterAllTime && watermark.earliest < watermark.closed)
      position_.start = gathering_.window->pane_start(watermark.earliest);
    if (watermark.skips) position_.end = std::max(position_.end, watermark.closed);
  }
  for (std::optional<int64_t> end; (end = next_end()) && *end <= watermark.closed;) {
    position_.end = *end;
    if (!overlaps_) {
      co_await close_apart(*end, out);
    } else if (!has_shape(WindowSpec::Shape::Fixed)) {
      co_await accumulate(*end, out);
    } else if (store_.has_spilled(*end)) {
      co_await slide_by_groups(*end, out);
    } else {
      co_await slide_in_memory(*end, out);
    }
    co_await summarizer_->end_windows(out);
  }
}

Coroutine PaneWindows::finish(Output& out) {
  // Running totals have been advanced to the end, and would go on for ever.
  if (has_shape(WindowSpec::Shape::Running)) return {};
  if (!gathering_.windowed() && !store_.first_end() && context_.task_index() == 0)
    return summarizer_->emit_for_nothing(out);
  return advance({kAfterAllTime}, out);
}

Coroutine PaneWindows::close_apart(int64_t end, Output& out) {
  store_.begin_taking(end);
  for (ScopedTables group; !(group = store_.next_group()).empty();) {
    for (const auto& [scope, table] : group) {
      if (!is_written(end)) co_await summarizer_->emit(scope, *table, out);
    }
    if (store_.has_spilled(end)) co_await Pause::yield();
  }
}

Coroutine PaneWindows::accumulate(int64_t end, Output& out) {
  const WindowSpec& window = *gathering_.window;
  const bool runs = has_shape(WindowSpec::Shape::Running);
  const int64_t next = window.pane_end(end);
  const Scope so_far{end,
                     runs ? std::min(position_.start, window.pane_start(end - 1)) : window.start_of(end)};
  // Running totals start anew behind those that were written.
  const bool goes_on = runs ? !is_written(end) : window.start_of(next) == so_far.start;
  store_.begin_taking(end);
  store_.postpone_to(next);
  for (ScopedTables group; !(group = store_.next_group()).empty();) {
    std::unique_ptr<StateTable> all = std::move(group.extract(group.begin()).mapped());
    for (const auto& [scope, table] : group) all->merge(*table);
    if (!is_written(end)) co_await summarizer_->emit(so_far, *all, out);
    if (goes_on) store_.put(so_far, std::move(all));
    make_room();
  }
}

Coroutine PaneWindows::slide_in_memory(int64_t end, Output& out) {
  const WindowSpec& window = *gathering_.window;
  const ScopedTables& tables = store_.tables();
  if (!slider_) {
    slider_ = summarizer_->make_slider();
    entered_ = kBeforeAllTime;
  }
  for (auto pane = tables.upper_bound({entered_, kAfterAllTime});
       pane != tables.end() && pane->first.end <= end; ++pane)
    slider_->enter(*pane->second);
  entered_ = end;
  if (!is_written(end)) co_await slider_->emit({end, window.start_of(end)}, out);

  const int64_t next = window.pane_end(end);
  for (const int64_t start = window.start_of(next); !tables.empty() && tables.begin()->first.end <= start;
       store_.drop_first())
    slider_->leave();
  store_.postpone_to(next);
  make_room();
}

Coroutine PaneWindows::slide_by_groups(int64_t end, Output& out) {
  const WindowSpec& window = *gathering_.window;
  const int64_t next = window.pane_end(end);
  slider_.reset();
  store_.begin_taking(end);
  store_.postpone_to(next);
  for (ScopedTables group; !(group = store_.next_group()).empty();) {
    if (!is_written(end)) {
      const std::unique_ptr<Slider> slider = summarizer_->make_slider();
      for (const auto& [scope, table] : group) slider->enter(*table);
      co_await slider->emit({end, window.start_of(end)}, out);
    }
    for (auto& [scope, table] : group) {
      if (scope.end > window.start_of(next)) store_.put(scope, std::move(table));
    }
    make_room();
  }
}

Horizon PaneWindows::advanced() const {
  if (position_.end == kBeforeAllTime) return Horizon::before_all_time();
  const bool has_length = gathering_.window && !has_shape(WindowSpec::Shape::Running);
  return {position_.end - 1, has_length ? gathering_.window->start_of(position_.end) : kBeforeAllTime};
}

bool PaneWindows::holds_rows() const {
  if (!panes_.is_settled()) return true;
  const ScopedTables& tables = store_.tables();
  // What running totals have emitted they keep for good.
  if (has_shape(WindowSpec::Shape::Running) && !store_.has_spilled(kAfterAllTime))
    return !tables.empty() && tables.rbegin()->first.end > position_.end;
  return store_.first_end().has_value();
}

void PaneWindows::prepare_to_save() {
  panes_.settle();
  store_.prepare_to_save();
}

void PaneWindows::save(StateWriter& state) {
  panes_.settle();
  state.put_int(position_.end);
  state.put_int(position_.start);
  summarizer_->save(state);
  store_.save(state);
}

void PaneWindows::restore(StateReader& state) {
  if (state.version() == 1) {
    position_ = summarizer_->restore_version_1(state, store_);
  } else {
    // A saved task that had run out of rows is behind the others.
    position_ = {std::max(position_.end, saved_time(state)), std::min(position_.start, saved_time(state))};
    summarizer_->restore(state);
    store_.restore(state);
  }
  if (panes_.finder() != nullptr && (store_.first_end() || position_.end != kBeforeAllTime))
    panes_.finder()->trust_unit();
  if (!overlaps_) return;
  ByteReader::require(position_.end != kAfterAllTime && position_.start != kBeforeAllTime);
  if (position_.end != kBeforeAllTime && store_.first_end())
    store_.postpone_to(gathering_.window->pane_end(position_.end));
}

}  // namespace storm
