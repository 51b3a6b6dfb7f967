#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "engine/api/output.h"
#include "engine/api/work_ahead.h"

namespace storm {

/// A stretch of a file, for any thread to parse.
struct TextBlock {
  /// From the start of a line. The block has the records that begin in its first `length` bytes, which end
  /// with an LF.
  std::string_view text;
  size_t length;
  /// Otherwise its first lines may be the rest of a record.
  bool begins_record;
};

struct ParsedBlock {
  /// Where in the text its records begin and end. The beginning may be a guess.
  size_t begin = 0;
  size_t end = 0;
  uint64_t lines = 0;
  /// If set, the task asks it in the order of the blocks whether this one may stand.
  std::function<bool()> fits_earlier;
};

/// Emits the rows of a block, with origins that count its lines from `Origin()`. Nothing if it has a record
/// that needs a closer look, such as a bad one.
using BlockParser = std::function<std::optional<ParsedBlock>(const TextBlock&, Emitter&)>;

/// Has all threads read and parse the next blocks of a regular file. One counts only if it begins where the
/// one before it has ended, so a wrong guess costs time and nothing else.
class ReadAhead {
 public:
  static constexpr size_t kBlockBytes = 512 * kKiB;

  /// No block reaches `end`. The descriptor must outlive it.
  ReadAhead(int fd, uint64_t end, Context& context) : fd_(fd), end_(end), blocks_(helpers_of(context)) {}

  /// Emits the block at this offset, which is behind the LF that ends a record, and gives its end. Nothing if
  /// the caller is to read on by itself for now.
  std::optional<uint64_t> emit_block(uint64_t offset, const BlockParser& parse, Source& source,
                                     Emitter& stream);
  /// For a caller that chooses to read on by itself.
  void drop_blocks() { blocks_.clear(); }

 private:
  struct Block {
    /// With places in the file.
    std::optional<ParsedBlock> parsed;
    Emitter rows;
  };

  static Block read_block(int fd, uint64_t offset, size_t overlap, bool begins_record,
                          const BlockParser& parse, Emitter rows);

  int fd_;
  uint64_t end_;
  uint64_t next_offset_ = 0;
  /// How far behind a block its last record may end.
  size_t overlap_ = 4 * kKiB;
  /// After a block that failed it leaves some turns to the caller, and the more, the more often that happens.
  size_t turns_off_ = 0;
  size_t penalty_ = 0;
  WorkAhead<Block> blocks_;
};

}  // namespace storm
