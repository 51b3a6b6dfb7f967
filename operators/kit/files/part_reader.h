#pragma once

#include <span>
#include <utility>

#include "engine/api/output.h"
#include "operators/kit/files/chunk_reader.h"
#include "operators/kit/files/read_ahead.h"
#include "operators/kit/files/reader_input.h"

namespace storm {

/// A part while it is read: its text, the numbers of its lines, and its position for checkpoints.
class PartReader {
 public:
  enum class LineEnds : uint8_t { Lf, LfOrCr };
  /// A last line with no line end may be left to a second pass: see Spout::allow_deferring.
  enum class Pass : uint8_t { Only, Deferring, Deferred };

  /// Opens the first of the parts that a task or a split has left, at its beginning, and begins it in
  /// `source`. One that `peeks` is only to give a few lines.
  PartReader(const ReaderInput& input, std::span<InputPart> parts, Pass pass, Source& source,
             Context& context, bool peeks = false);

  /// Waits for as much more text as suits this stream.
  Coroutine fill(const Emitter& stream, std::optional<Duration> patience = {});
  /// Emits a block that has been read ahead, in place of a `fill` and what follows it. False if there is
  /// none.
  bool emit_block(const BlockParser& parse, Emitter& stream);
  /// Whether the last `fill` has given up, since nothing came for so long.
  bool has_timed_out() const { return timed_out_; }
  bool peeks() const { return peeks_; }
  /// Called before and after the source takes records of other parts, which are no lines of this one.
  void suspend() { lines_before_ += source_.taken() - std::exchange(taken_before_, source_.taken()); }
  void resume() { number_after(lines_before_); }

  /// Decompressed, and as UTF-8 that is not yet validated.
  ChunkReader& chunks() { return chunks_; }
  /// Whether its text has ended and all of it is to be emitted, with or without a line end.
  bool is_complete() const { return chunks_.ended() && !defers_; }
  /// Once it has been read.
  bool has_deferred() const { return defers_ && !chunks_.text().empty(); }

  /// Passes over what earlier runs have emitted. If their last line has grown since, its rest is a bad
  /// record.
  Coroutine catch_up(LineEnds ends);
  /// All that has been consumed has been emitted. Only after `catch_up`.
  void note_position();

 private:
  ChunkReader open_at(uint64_t offset) const;
  /// The source's next record is the line behind so many of the part.
  void number_after(uint64_t lines);
  bool is_within_line(LineEnds ends) const;
  void drop_rest_of_line(LineEnds ends);

  const ReaderInput& input_;
  InputPart& part_;
  bool more_follow_;
  bool defers_;
  bool peeks_;
  bool timed_out_ = false;
  /// Null if its bytes have been counted before.
  ReadProgress* progress_;
  Source& source_;
  Context& context_;
  ChunkReader chunks_;
  std::optional<ReadAhead> ahead_;
  /// At the last `number_after`: the lines of the part, and the records of the source.
  uint64_t lines_before_ = 0;
  uint64_t taken_before_ = 0;
};

}  // namespace storm
