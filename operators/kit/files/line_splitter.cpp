#include "operators/kit/files/line_splitter.h"

#include <fmt/core.h>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "operators/kit/files/converters.h"

namespace storm {
namespace {

constexpr size_t kMostLineBytes = 64 * kMiB;

[[noreturn]] void too_long(std::string_view line, Source& source) {
  throw RunError(fmt::format("{}: the line is longer than the limit of {}{}",
                             source.place(source.take().position()), format_size(kMostLineBytes),
                             has_inner_return(line) ? fmt::format("; {}", kIfReturnsEndLines) : ""));
}

}  // namespace

void LineSplitter::emit_whole_lines(ChunkReader& chunks, LastLine last_line, Source& source,
                                    Emitter& stream) {
  std::string_view text = chunks.text();
  if (last_line == LastLine::Waits) {
    const void* last = memrchr(chunks.unsearched().data(), '\n', chunks.unsearched().size());
    text = text.substr(
        0, last == nullptr ? 0 : static_cast<size_t>(static_cast<const char*>(last) - text.data()) + 1);
  }
  const bool has_no_feed = chunks.at_file_start() && text.find('\n') == std::string_view::npos;
  if (chunks.at_file_start() && !has_no_feed) note_lone_returns(text, chunks.name());
  chunks.consume(text.size(), stream.text());
  if (has_no_feed) {
    emit_ended_by_returns(text, source, stream);
  } else if (text.size() <= kMostLineBytes && is_utf8(text)) {
    emit_sound(text, source, stream);
  } else {
    while (!text.empty()) emit_checking(take_line(text), source, stream);
  }
  chunks.mark_searched();
  // One byte more may be the CR of a line that is just short enough.
  if (chunks.text().size() > kMostLineBytes + 1) too_long(chunks.text(), source);
}

void LineSplitter::emit_sound(std::string_view text, Source& source, Emitter& stream) {
  lines_.clear();
  while (!text.empty()) lines_.push_back(Value::of_text(take_line(text)));
  const NewRows rows = stream.extend(lines_.size());
  std::ranges::copy(lines_, rows.column(0).data());
  rows.number_from(source.take(lines_.size()));
}

void LineSplitter::emit_checking(std::string_view line, Source& source, Emitter& stream) {
  if (line.size() > kMostLineBytes) too_long(line, source);
  if (is_utf8(line)) {
    stream.emit({Value::of_text(line)}, source.take());
  } else {
    context_.reject(undecodable(source.take(), line, encoding_));
  }
}

void LineSplitter::emit_ended_by_returns(std::string_view text, Source& source, Emitter& stream) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\r'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    emit_checking(line, source, stream);
  }
}

/// A progress bar writes them too, so they are no fault.
void LineSplitter::note_lone_returns(std::string_view text, const std::string& name) {
  if (!has_inner_return(take_line(text))) return;
  context_.note("returns", fmt::format("{}:1: a CR alone ends no line in a file that has an LF; {}", name,
                                       kIfReturnsEndLines));
}

bool has_inner_return(std::string_view line) {
  return line.find_first_not_of('\r', line.find('\r')) != std::string_view::npos;
}

}  // namespace storm
