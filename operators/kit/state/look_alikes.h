#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "engine/api/context.h"
#include "operators/kit/state/key_columns.h"
#include "operators/kit/state/key_table.h"

namespace storm {

/// Notes one pair of untyped keys that differ only in letter case, outer spaces or Unicode form, among the
/// first kMostKeys that the tasks of a component show it.
class LookAlikes {
 public:
  static constexpr size_t kMostKeys = 10'000;

  /// For constructors.
  LookAlikes(const std::vector<FieldRef>& by, Context& context);

  /// Keys as KeyColumns makes them. They may have been shown before.
  void show(std::span<const Value> keys);

 private:
  /// Keys that look alike mostly go to different tasks.
  struct Shared {
    std::mutex mutex;
    /// The packed fields of each key, by those of its folded form.
    std::unordered_map<std::string, std::string> keys;
    std::atomic<bool> done = false;
  };

  void look_up(const Value& key);

  const std::vector<FieldRef>& by_;
  KeyColumns columns_;
  Context& context_;
  std::shared_ptr<Shared> shared_;
  KeyTable shown_;
};

}  // namespace storm
