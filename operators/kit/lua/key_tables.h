#pragma once

#include "operators/kit/lua/sandbox.h"
#include "operators/kit/lua/stack.h"
#include "operators/kit/state/key_states.h"

namespace storm::lua {

/// The `state` of each key of a script, which lives in its sandbox. Only plain data can leave that: numbers,
/// text, bools and tables of these, which may be shared or form cycles within one key's state.
class KeyTables final : public KeyStates {
 public:
  /// The sandbox must outlive it.
  explicit KeyTables(Sandbox& sandbox);

  /// Makes a key's state the global, or else an empty table.
  void lend(uint32_t id);
  /// Takes what the global is now. False if that is nil or an empty table.
  bool take_back(uint32_t id);

  void resize(size_t keys) override;
  void reset(uint32_t id) override;
  void renumber(uint32_t from, uint32_t to) override;
  /// Throws a RunError for what is not plain data.
  void save(uint32_t id, std::string& out) const override;
  void load(uint32_t id, std::string_view saved) override;
  /// All that the sandbox has grown by since this was made.
  size_t bytes() const override { return sandbox_.bytes() - std::min(sandbox_.bytes(), bytes_before_); }

 private:
  /// Pops the value.
  void set_global() const;

  Sandbox& sandbox_;
  lua_State* lua_;
  RegistryList states_;
  size_t size_ = 0;
  size_t bytes_before_;
};

}  // namespace storm::lua
