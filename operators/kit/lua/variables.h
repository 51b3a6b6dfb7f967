#pragma once

#include <optional>
#include <span>
#include <string>

#include "operators/kit/lua/outline.h"
#include "operators/kit/lua/runner.h"

namespace storm::lua {

/// Keeps a program's globals and top-level locals in checkpoints. It does nothing in a run that takes none.
class Variables {
 public:
  /// The arguments are the runner's own, and it must not have been loaded.
  Variables(Runner& runner, const Program& program, std::span<const StreamSpec> streams);

  /// In place of Runner::load. In a resumed run, what the top level emits is dropped, and the saved values
  /// then take the place of its own.
  Coroutine load(Output& out) { return loaded_ ? Coroutine() : run_top_level(out); }

  /// Once it is loaded and between calls. Throws a RunError that names a variable which cannot be saved.
  void save(ByteWriter& state);
  /// Whether what it last saved differs from what the top level has left.
  bool have_changed() const { return have_changed_; }
  /// Takes the rest of the state, which may be nothing.
  void restore(ByteReader& state);

 private:
  Coroutine run_top_level(Output& out);
  void load_muted();
  void put_back(ByteReader saved);

  Runner& runner_;
  std::span<const StreamSpec> streams_;
  uint64_t code_hash_;
  std::optional<Outline> outline_;
  std::string saved_;
  bool lacks_saved_ = false;
  bool loaded_ = false;
  bool have_changed_ = false;
};

}  // namespace storm::lua
