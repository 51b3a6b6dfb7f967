#include "operators/readers/line_splitter.h"

#include <fmt/core.h>

#include "engine/data/errors.h"
#include "engine/data/text.h"
#include "operators/readers/converters.h"

namespace storm {
namespace {

constexpr size_t kMostLineBytes = 64 * kMiB;

[[noreturn]] void too_long(Source& source) {
  throw RunError(fmt::format("{}: the line is longer than the limit of {}",
                             source.place(source.take().position()), format_size(kMostLineBytes)));
}

}  // namespace

void LineSplitter::emit_whole_lines(ChunkReader& chunks, Source& source, Emitter& stream) {
  std::string_view text = chunks.text();
  if (!chunks.ended()) {
    const void* last = memrchr(chunks.unsearched().data(), '\n', chunks.unsearched().size());
    text = text.substr(
        0, last == nullptr ? 0 : static_cast<size_t>(static_cast<const char*>(last) - text.data()) + 1);
  }
  chunks.consume(text.size(), stream.text());
  if (text.size() <= kMostLineBytes && is_utf8(text)) {
    emit_sound(text, source, stream);
  } else {
    emit_checking_each(text, source, stream);
  }
  chunks.mark_searched();
  // One byte more may be the CR of a line that is just short enough.
  if (chunks.text().size() > kMostLineBytes + 1) too_long(source);
}

void LineSplitter::emit_sound(std::string_view text, Source& source, Emitter& stream) {
  lines_.clear();
  while (!text.empty()) lines_.push_back(Value::of_text(take_line(text)));
  const NewRows rows = stream.extend(lines_.size());
  std::ranges::copy(lines_, rows.column(0).data());
  rows.number_from(source.take(lines_.size()));
}

void LineSplitter::emit_checking_each(std::string_view text, Source& source, Emitter& stream) {
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (line.size() > kMostLineBytes) too_long(source);
    if (is_utf8(line)) {
      stream.emit({Value::of_text(line)}, source.take());
    } else {
      context_.reject(undecodable(source.take(), line, encoding_));
    }
  }
}

}  // namespace storm
