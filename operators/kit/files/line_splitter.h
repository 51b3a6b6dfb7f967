#pragma once

#include <string>

#include "engine/api/output.h"
#include "operators/kit/files/chunk_reader.h"

namespace storm {

constexpr std::string_view kIfReturnsEndLines = R"(if its lines end with CR, pass it through `tr '\r' '\n'`)";

/// Whether a CR is followed by other text.
bool has_inner_return(std::string_view line);

/// Turns text into rows of one line each, and into bad records where it was not in its encoding.
///
/// A line ends at LF or CRLF. In a file that has no LF at all it ends at CR, which only the file's end can
/// tell.
class LineSplitter {
 public:
  /// What becomes of text behind the last line end.
  enum class LastLine : uint8_t { Waits, Whole };

  LineSplitter(Context& context, std::string encoding) : context_(context), encoding_(std::move(encoding)) {}

  /// Consumes and emits them.
  void emit_whole_lines(ChunkReader& chunks, LastLine last_line, Source& source, Emitter& stream);

 private:
  void emit_sound(std::string_view text, Source& source, Emitter& stream);
  void emit_checking(std::string_view line, Source& source, Emitter& stream);
  void emit_ended_by_returns(std::string_view text, Source& source, Emitter& stream);
  void note_lone_returns(std::string_view text, const std::string& name);

  Context& context_;
  std::string encoding_;
  Buffer<Value> lines_;
};

}  // namespace storm
