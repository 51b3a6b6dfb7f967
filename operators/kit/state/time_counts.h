#pragma once

#include <map>

#include "engine/api/saved_time.h"
#include "engine/api/state.h"

namespace storm {

/// Times that are held, each as often as it was added.
class TimeCounts {
 public:
  void add(int64_t time) { ++counts_[time]; }
  void remove(int64_t time) {
    const auto found = counts_.find(time);
    if (found != counts_.end() && --found->second == 0) counts_.erase(found);
  }
  /// After all time if there is none.
  int64_t earliest() const { return counts_.empty() ? kAfterAllTime : counts_.begin()->first; }

  void save(ByteWriter& state) const {
    state.put_count(counts_.size());
    for (const auto& [time, count] : counts_) {
      state.put_int(time);
      state.put_count(count);
    }
  }
  /// An heir cannot tell which are its own, and has to add them anew.
  void restore(StateReader& state) {
    for (size_t left = state.length(); left > 0; --left) {
      const int64_t time = saved_finite_time(state);
      const uint64_t count = state.count();
      if (state.heir() == nullptr) counts_[time] = count;
    }
  }

 private:
  std::map<int64_t, uint64_t> counts_;
};

}  // namespace storm
