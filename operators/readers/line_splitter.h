#pragma once

#include <string>

#include "engine/api/output.h"
#include "operators/readers/chunk_reader.h"

namespace storm {

/// Turns text into rows of one line each, and into bad records where it was not in its encoding.
class LineSplitter {
 public:
  LineSplitter(Context& context, std::string encoding) : context_(context), encoding_(std::move(encoding)) {}

  /// Consumes and emits the lines that have their line end, or all if the text has ended.
  void emit_whole_lines(ChunkReader& chunks, Source& source, Emitter& stream);

 private:
  void emit_sound(std::string_view text, Source& source, Emitter& stream);
  void emit_checking_each(std::string_view text, Source& source, Emitter& stream);

  Context& context_;
  std::string encoding_;
  Buffer<Value> lines_;
};

}  // namespace storm
