#pragma once

#include <map>

#include "engine/api/window.h"
#include "engine/tuple/bytes.h"

namespace storm {

/// The stretches of time in which a bolt has had tuples. Only long gaps part them.
class TimeSpans {
 public:
  /// Running totals skip a gap of more empty panes than this.
  static constexpr int64_t kMostEmptyPanes = 1000;

  /// From the start of a pane to the end of one.
  struct Span {
    int64_t start;
    int64_t end;
  };

  explicit TimeSpans(const WindowSpec& window) : window_(window) {}

  void add(Span span);
  void add(int64_t time) {
    if (time < latest_.start || time >= latest_.end) add({window_.pane_start(time), window_.pane_end(time)});
  }
  bool is_long_gap(int64_t start, int64_t end) const;

  /// Each end by its start.
  const std::map<int64_t, int64_t>& all() const { return ends_; }
  void drop_first() { ends_.erase(ends_.begin()); }
  void clear();

  void save(ByteWriter& state) const;
  void restore(ByteReader& state);

 private:
  const WindowSpec& window_;
  std::map<int64_t, int64_t> ends_;
  /// The one that was last added to.
  Span latest_{0, 0};
};

}  // namespace storm
