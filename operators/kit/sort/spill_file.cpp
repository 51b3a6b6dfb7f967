#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>

#include <cstdlib>
#include <map>
#include <mutex>

#include "engine/base/buffer.h"
#include "engine/base/errors.h"
#include "engine/base/file_descriptor.h"
#include "engine/base/text.h"
#include "operators/kit/sort/spill_store.h"

namespace storm {
namespace {

/// Below 1, zstd only looks for repeats and codes no entropy, which keeps it ahead of a fast disk.
constexpr int kLevel = -1;
/// Smaller blocks are there to be looked up one by one, and gain little from it.
constexpr size_t kLeastCompressedBytes = 8192;

/// One for each thread rather than each task, of which there may be thousands.
struct Codec {
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> compressor{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> decompressor{ZSTD_createDCtx(), ZSTD_freeDCtx};
  Buffer<char> stored;
};

Codec& thread_codec() {
  thread_local Codec codec;
  return codec;
}

class SpillFile final : public SpillStore {
 public:
  SpillFile(std::string folder, std::string component, SpillWords words)
      : folder_(std::move(folder)), component_(std::move(component)), words_(words) {}

  Block put(std::string_view bytes) override {
    const std::string_view stored = bytes.size() < kLeastCompressedBytes ? bytes : compress(bytes);
    const Block block{bytes.size(), claim(stored.size()), stored.size(),
                      XXH3_64bits(stored.data(), stored.size())};
    transfer(pwrite, block, &stored.front());
    return block;
  }

  void get(const Block& block, char* out) override {
    auto& [compressor, decompressor, buffer] = thread_codec();
    const bool is_compressed = block.size >= kLeastCompressedBytes;
    if (is_compressed) buffer.resize(block.stored_size);
    char* stored = is_compressed ? buffer.data() : out;
    transfer(pread, block, stored);
    if (XXH3_64bits(stored, block.stored_size) != block.checksum ||
        (is_compressed &&
         ZSTD_decompressDCtx(decompressor.get(), out, block.size, stored, block.stored_size) != block.size))
      fail("what was written there has been damaged");
  }

  void drop(const Block& block) noexcept override {
    // Neighbours are mostly dropped together, and one hole for them all is much cheaper than one each.
    constexpr uint64_t kSmallestHole = uint64_t{1} << 20;
    const std::scoped_lock lock(mutex_);
    uint64_t start = block.offset;
    Hole hole{block.offset + block.stored_size, block.stored_size};
    if (const auto next = holes_.extract(hole.end))
      hole = {next.mapped().end, hole.unpunched + next.mapped().unpunched};
    const auto after = holes_.upper_bound(start);
    if (after != holes_.begin() && std::prev(after)->second.end == start) {
      start = std::prev(after)->first;
      hole.unpunched += std::prev(after)->second.unpunched;
    }
    if (hole.unpunched >= kSmallestHole) {
      // Where this fails, the space only stays taken for longer.
      fallocate(file_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(start),
                static_cast<off_t>(hole.end - start));
      hole.unpunched = 0;
    }
    holes_[start] = hole;
    if (--blocks_ > 0) return;
    end_ = 0;
    holes_.clear();
  }

 private:
  struct Hole {
    uint64_t end;
    /// So much of it still takes space.
    uint64_t unpunched;
  };

  /// Valid until this thread compresses or decompresses again.
  std::string_view compress(std::string_view bytes) const {
    auto& [compressor, decompressor, buffer] = thread_codec();
    buffer.resize(ZSTD_compressBound(bytes.size()));
    const size_t size =
        ZSTD_compressCCtx(compressor.get(), buffer.data(), buffer.size(), bytes.data(), bytes.size(), kLevel);
    if (ZSTD_isError(size) != 0) fail(ZSTD_getErrorName(size));
    return {buffer.data(), size};
  }

  /// The offset of `size` unused bytes.
  uint64_t claim(size_t size) {
    const std::scoped_lock lock(mutex_);
    if (!file_) {
      std::string path = folder_ + "/storm-run-spill-XXXXXX";
      file_ = FileDescriptor(mkostemp(path.data(), O_CLOEXEC));
      if (!file_ || unlink(path.c_str()) != 0) fail(system_message());
    }
    ++blocks_;
    return std::exchange(end_, end_ + size);
  }

  /// `call` is pread or pwrite.
  template <typename Call, typename Byte>
  void transfer(Call call, const Block& block, Byte* bytes) const {
    for (size_t done = 0; done < block.stored_size;) {
      const ssize_t moved =
          call(file_.get(), bytes + done, block.stored_size - done, static_cast<off_t>(block.offset + done));
      if (moved < 0 && errno == EINTR) continue;
      if (moved <= 0) fail(system_message(moved == 0 ? EIO : errno));
      done += static_cast<size_t>(moved);
    }
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw RunError(fmt::format("{} cannot {} to {}: {}; {}", quote(component_), words_.action,
                               printable(repair_utf8(folder_)), cause, words_.remedy));
  }

  std::string folder_;
  std::string component_;
  SpillWords words_;
  std::mutex mutex_;
  FileDescriptor file_;
  uint64_t end_ = 0;
  size_t blocks_ = 0;
  /// The dropped stretches by their start, with neighbours merged.
  std::map<uint64_t, Hole> holes_;
};

}  // namespace

std::shared_ptr<SpillStore> make_spill_file(std::string folder, std::string component, SpillWords words) {
  return std::make_shared<SpillFile>(std::move(folder), std::move(component), words);
}

}  // namespace storm
