#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/api/plans.h"
#include "operators/kit/state/keyed_bolt.h"
#include "operators/kit/windows/window_option.h"

namespace storm {

/// How a bolt gathers rows by key: for its whole input, in windows of its own, or in those of its input.
struct Gathering {
  enum class Feed : uint8_t {
    Tuples,
    /// From a combiner: the bounds of a pane if there are windows, what its Summarizer makes of a key, and
    /// the number of tuples behind that if they may be late.
    Partials,
    Signals,
  };

  /// One that is `running` emits for every tuple, whatever windows its input has.
  explicit Gathering(const Planning& planning, bool running = false);

  std::optional<WindowPlan> window;
  /// It has no windows of its own, and works inside those of its input.
  bool inherits_windows;
  /// By input.
  std::vector<Feed> feeds;
  /// Of the signals.
  FieldRef action;
  /// All but its `memory` is only for sessions.
  KeyedPlan keyed;

  bool windowed() const { return window || inherits_windows; }
  bool has_sessions() const { return window && window->shape == WindowSpec::Shape::Sessions; }
  bool may_be_late() const { return window && window->lag; }
  /// Whether these are signals, and one says to forget everything.
  bool is_cleared_by(const Rows& rows) const;
};

/// The keys of a window that moves over closed panes. These stay as they are until they have left.
class Slider {
 public:
  virtual ~Slider() = default;
  /// In the order of their ends.
  virtual void enter(const StateTable& pane) = 0;
  /// The one that entered first.
  virtual void leave() = 0;
  /// As Summarizer::emit.
  virtual Coroutine emit(Scope window, Output& out) = 0;
  virtual size_t bytes() const = 0;
};

/// What one task makes of the rows of a key that fall in a window. It knows nothing of when they do.
class Summarizer {
 public:
  virtual ~Summarizer() = default;

  /// See KeyedStore::Layout for these.
  virtual std::unique_ptr<KeyStates> make_states() = 0;
  virtual bool is_key(const Value& key) const = 0;
  virtual std::optional<bool> inherits(Heir& heir, const Value& key, std::string_view saved) = 0;
  virtual bool orders_keys() const { return false; }

  /// Looks at rows before anything else is done with them, and gives them as the other methods need them,
  /// valid until the next call.
  virtual Rows prepare(const Rows& rows) = 0;
  /// How many come before the first that it cannot take, which is then given to `reject`.
  virtual size_t count_sound(const Rows& rows) const = 0;
  virtual void reject(const Rows& row) = 0;
  /// Valid until the next call.
  virtual std::span<const Value> keys_of(const Rows& rows) = 0;
  virtual void add(KeyStates& states, const Rows& rows, std::span<const uint32_t> ids) = 0;

  /// Some or all keys of a window. `end_windows` follows once those of all that end together have been given.
  virtual Coroutine emit(Scope window, const StateTable& keys, Output& out) = 0;
  virtual Coroutine end_windows(Output& /*out*/) { return {}; }
  /// The only key of a session.
  virtual Coroutine emit_key(Scope window, const Value& key, const KeyStates& states, uint32_t id,
                             Output& out) = 0;
  /// In one task, if it has no windows and has had no rows.
  virtual Coroutine emit_for_nothing(Output& /*out*/) { return {}; }
  /// By default a MergingSlider.
  virtual std::unique_ptr<Slider> make_slider();

  /// Of what it keeps besides the keys' states.
  virtual void save(StateWriter& state) = 0;
  virtual void restore(StateReader& state) = 0;

  /// Where a task is with its windows: the end of the last, and the start of running totals.
  struct Position {
    int64_t end = kBeforeAllTime;
    int64_t start = kAfterAllTime;
  };
  /// Puts in the store all that the operator saved in version 1.
  virtual Position restore_version_1(StateReader& state, KeyedStore& store) = 0;
};

/// The store of a task that gathers with this summarizer.
KeyedStore::Layout gathering_layout(const Gathering& gathering, Summarizer& summarizer);

/// A task that closes the windows of a gathering.
std::unique_ptr<Bolt> make_gathering_bolt(const Gathering& gathering, std::unique_ptr<Summarizer> summarizer,
                                          Context& context);

}  // namespace storm
