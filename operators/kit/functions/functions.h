#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/tuple/value.h"

namespace storm {

/// The functions that expressions and scripts have besides Lua's own. Each task has its own, which remembers
/// patterns, formats and zones.
class Functions {
 public:
  static constexpr size_t kMostArguments = 3;
  /// Those that were left out are null.
  using Arguments = std::array<Value, kMostArguments>;
  struct State;

  struct Spec {
    std::string_view name;
    std::optional<Value> (*call)(const Arguments&, State&);
  };
  static std::span<const Spec> all();
  /// Null if there is none.
  static const Spec* find(std::string_view name);

  Functions();
  ~Functions();

  /// The result is valid until the next call, and while the arguments are. Nothing if it fails.
  ///
  /// Mistakes in the later arguments are found even if the first is null, for which most give null.
  std::optional<Value> call(const Spec& function, const Arguments& arguments);
  /// Why the last call failed.
  const std::string& failure() const;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace storm
