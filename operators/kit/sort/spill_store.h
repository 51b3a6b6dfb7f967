#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace storm {

/// Keeps blocks of bytes outside memory. All that spills goes through this. Any thread may call it, and a
/// failure is a RunError. It is owned by shared_ptr, since a checkpoint may outlast the operator.
class SpillStore : public std::enable_shared_from_this<SpillStore> {
 public:
  struct Block {
    /// Of the bytes that were put.
    size_t size;
    /// The rest is for the store to find and check them by.
    uint64_t offset;
    size_t stored_size;
    uint64_t checksum;
  };

  virtual ~SpillStore() = default;

  virtual Block put(std::string_view bytes) = 0;
  /// Writes the block's bytes to `out`.
  virtual void get(const Block& block, char* out) = 0;
  /// The block will not be asked for again.
  virtual void drop(const Block& block) noexcept = 0;
};

/// What an error says could not be done, and what to do about it.
struct SpillWords {
  std::string_view action = "spill";
  std::string_view remedy = "set TMPDIR to a folder that has room";
};

/// A store in one compressed file, which is made when the first block is put. Only its owner can read it,
/// and it has no name, so it is gone however the process ends. `component` is named in errors.
std::shared_ptr<SpillStore> make_spill_file(std::string folder, std::string component, SpillWords words = {});

}  // namespace storm
