#pragma once

#include <optional>
#include <string>

#include "engine/api/output.h"
#include "operators/kit/files/chunk_reader.h"
#include "operators/kit/files/read_ahead.h"
#include "operators/kit/files/record_starts.h"

namespace storm {

constexpr std::string_view kIfReturnsEndLines = R"(if its lines end with CR, pass it through `tr '\r' '\n'`)";

/// Whether a CR is followed by other text.
bool has_inner_return(std::string_view line);

/// What a `line-reader` is told of its rows.
struct LineOptions {
  std::string encoding;
  std::optional<Multiline> multiline;
  /// They have a second field, with the name of their file.
  bool names_file = false;
};

/// Does what a LineSplitter does with lines that are sound and records of their own.
BlockParser line_block_parser(const LineOptions& options, const std::string& file);

/// Turns text into rows of one line or one record each, and into bad records where it was not in its
/// encoding.
///
/// A line ends at LF or CRLF. In a file that has no LF at all it ends at CR, which only the file's end can
/// tell.
class LineSplitter {
 public:
  /// What becomes of text behind the last line end, and of a record that no other follows yet.
  enum class LastLine : uint8_t { Waits, WaitsButEndsRecord, Whole };

  /// `encoding` is the one that has been chosen.
  LineSplitter(Context& context, const LineOptions& options, std::string encoding);

  /// Consumes and emits them.
  void emit_whole_lines(ChunkReader& chunks, const std::string& file, LastLine last_line, Source& source,
                        Emitter& stream);
  /// How long the lines that it has left in the text wait for the rest of their record, if there are any.
  std::optional<Duration> patience(const ChunkReader& chunks) const;

 private:
  void emit_lines(ChunkReader& chunks, LastLine last_line, Source& source, Emitter& stream);
  void emit_records(ChunkReader& chunks, LastLine last_line, Source& source, Emitter& stream);
  void emit_record(std::string_view lines, Source& source, Emitter& stream);
  void emit(std::span<const Value> texts, Origin first, Emitter& stream);
  void emit_sound(std::string_view text, Source& source, Emitter& stream);
  void emit_checking(std::string_view line, Source& source, Emitter& stream);
  void emit_ended_by_returns(std::string_view text, Source& source, Emitter& stream);
  void note_lone_returns(std::string_view text, const std::string& name);

  Context& context_;
  const LineOptions& options_;
  std::string encoding_;
  std::optional<RecordStarts> starts_;
  /// Kept by the stream of the call under way.
  Value file_;
  Buffer<Value> lines_;
};

}  // namespace storm
