#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/paged_vector.h"

namespace storm {

/// What an operator keeps for each of many keys, which go by their numbers (see KeyTable).
class KeyStates {
 public:
  virtual ~KeyStates() = default;

  /// Keys that this adds have seen nothing.
  virtual void resize(size_t keys) = 0;
  virtual void reset(uint32_t id) = 0;
  /// Gives a key a lower number, whose state is not needed.
  virtual void renumber(uint32_t from, uint32_t to) = 0;

  /// Appends bytes that checkpoints hold, and so later releases read.
  virtual void save(uint32_t id, std::string& out) const = 0;
  /// Adds what another has seen and saved. Throws DamagedBytes.
  virtual void load(uint32_t id, std::string_view saved) = 0;
  /// Adds key i of others of the same kind to key `ids[i]`.
  virtual void merge(const KeyStates& other, std::span<const uint32_t> ids) {
    std::string saved;
    for (uint32_t id = 0; id < ids.size(); ++id) {
      saved.clear();
      other.save(id, saved);
      load(ids[id], saved);
    }
  }

  /// Roughly the memory that they hold.
  virtual size_t bytes() const = 0;
};

/// For keys whose expiry says all that there is to know.
class NoStates final : public KeyStates {
 public:
  void resize(size_t /*keys*/) override {}
  void reset(uint32_t /*id*/) override {}
  void renumber(uint32_t /*from*/, uint32_t /*to*/) override {}
  void save(uint32_t /*id*/, std::string& /*out*/) const override {}
  void load(uint32_t /*id*/, std::string_view /*saved*/) override {}
  size_t bytes() const override { return 0; }
};

/// A State for each key. It must say which `extra_bytes` it holds.
template <typename State>
class StateVector : public KeyStates {
 public:
  const State& operator[](uint32_t id) const { return states_[id]; }

  template <typename Change>
  void change(uint32_t id, Change apply) {
    extra_bytes_ -= states_[id].extra_bytes();
    apply(states_[id]);
    extra_bytes_ += states_[id].extra_bytes();
  }

  void resize(size_t keys) final {
    for (size_t id = keys; id < states_.size(); ++id) extra_bytes_ -= states_[id].extra_bytes();
    states_.resize(keys);
  }
  void reset(uint32_t id) final {
    change(id, [](State& state) { state = State(); });
  }
  void renumber(uint32_t from, uint32_t to) final { std::swap(states_[from], states_[to]); }
  size_t bytes() const final { return states_.size() * sizeof(State) + extra_bytes_; }

 private:
  PagedVector<State> states_;
  size_t extra_bytes_ = 0;
};

}  // namespace storm
