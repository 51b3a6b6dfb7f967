#include "operators/kit/files/line_splitter.h"

#include <fmt/core.h>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "operators/kit/files/converters.h"
#include "operators/kit/text/find_bytes_simd.h"

namespace storm {
namespace {

constexpr size_t kMostLineBytes = 64 * kMiB;
constexpr size_t kMostRecordBytes = 16 * kMiB;

void check_record_size(size_t bytes, Source& source) {
  if (bytes <= kMostRecordBytes) return;
  throw RunError(
      fmt::format("{}: the multi-line record is longer than the limit of {}; does the `start` of `multiline` "
                  "match the first line of each?",
                  source.place(source.take().position()), format_size(kMostRecordBytes)));
}

/// Replaces the lines by those of the text, as `take_line` gives them.
void split_lines(std::string_view text, Buffer<Value>& lines) {
  constexpr size_t kPieceBytes = 8 * kKiB;
  std::array<uint32_t, kPieceBytes + 64> feeds;
  lines.clear();
  const char* begin = text.begin();
  for (size_t piece = 0; piece < text.size(); piece += kPieceBytes) {
    const std::span<const uint32_t> found(feeds.data(),
                                          find_all(text.substr(piece, kPieceBytes), '\n', feeds.data()));
    lines.resize(lines.size() + found.size());
    Value* line = lines.data() + lines.size() - found.size();
    for (const uint32_t feed : found) {
      const char* end = text.begin() + piece + feed;
      *line++ = Value::of_text({begin, end > begin && end[-1] == '\r' ? end - 1 : end});
      begin = end + 1;
    }
  }
  if (std::string_view last(begin, text.end()); !last.empty())
    lines.push_back(Value::of_text(take_line(last)));
}

[[noreturn]] void too_long(std::string_view line, Source& source) {
  throw RunError(fmt::format("{}: the line is longer than the limit of {}{}",
                             source.place(source.take().position()), format_size(kMostLineBytes),
                             has_inner_return(line) ? fmt::format("; {}", kIfReturnsEndLines) : ""));
}

}  // namespace

LineSplitter::LineSplitter(Context& context, const LineOptions& options, std::string encoding)
    : context_(context), options_(options), encoding_(std::move(encoding)) {
  if (options.multiline) starts_.emplace(options.multiline->start);
}

void LineSplitter::emit_whole_lines(ChunkReader& chunks, const std::string& file, LastLine last_line,
                                    Source& source, Emitter& stream) {
  if (options_.names_file) file_ = stream.text().keep(repair_utf8(file));
  if (starts_) {
    emit_records(chunks, last_line, source, stream);
  } else {
    emit_lines(chunks, last_line, source, stream);
  }
  chunks.mark_searched();
  // One byte more may be the CR of a line that is just short enough.
  if (chunks.text().size() > kMostLineBytes + 1) too_long(chunks.text(), source);
}

std::optional<Duration> LineSplitter::patience(const ChunkReader& chunks) const {
  const bool holds_lines = starts_ && chunks.text().find('\n') != std::string_view::npos;
  return holds_lines ? std::optional(options_.multiline->timeout) : std::nullopt;
}

/// The last record stays in the text until it is known to have ended, so a checkpoint has it as unread.
void LineSplitter::emit_records(ChunkReader& chunks, LastLine last_line, Source& source, Emitter& stream) {
  std::string_view text = chunks.text();
  // It holds one record and a part of a line.
  if (last_line == LastLine::Waits && chunks.unsearched().find('\n') == std::string_view::npos)
    return check_record_size(text.size() / 2, source);
  // The lines that end before this have been found to begin no record.
  size_t at = text.substr(0, text.size() - chunks.unsearched().size()).rfind('\n') + 1;
  if (last_line != LastLine::Whole) text = text.substr(0, text.rfind('\n') + 1);
  const size_t whole_lines = text.size();
  const bool is_first = chunks.at_file_start();
  if (is_first && text.find('\n') == std::string_view::npos) {
    char* fed = stream.text().allocate(text.size());
    text = {fed, std::ranges::replace_copy(text, fed, '\r', '\n').out};
  }
  size_t begin = 0;
  const auto end_record = [&](size_t end) {
    std::string_view lines = text.substr(begin, end - begin);
    emit_record(lines, source, stream);
    if (is_first && begin == 0 && !starts_->begins_record(take_line(lines)) && !trim(lines).empty())
      context_.warn(
          "start",
          fmt::format("{}:1: the first lines do not match the `start` of `multiline`, and are one record",
                      chunks.name()));
    begin = end;
  };
  while (at < whole_lines) {
    std::string_view rest = text.substr(at);
    if (starts_->begins_record(take_line(rest)) && at > begin) end_record(at);
    at = whole_lines - rest.size();
  }
  if (last_line != LastLine::Waits && begin < whole_lines) end_record(whole_lines);
  check_record_size(whole_lines - begin, source);
  chunks.consume(begin, stream.text());
}

void LineSplitter::emit_record(std::string_view lines, Source& source, Emitter& stream) {
  check_record_size(lines.size(), source);
  if (lines.ends_with('\n')) lines.remove_suffix(1);
  const Origin origin = source.take(1 + static_cast<size_t>(std::ranges::count(lines, '\n')));
  if (!is_utf8(lines)) return context_.reject(undecodable(origin, lines, encoding_));
  Value record = Value::of_text(lines);
  if (lines.find('\r') != std::string_view::npos) {
    std::string joined;
    for (size_t i = 0; i < lines.size(); ++i) {
      if (lines[i] != '\r' || (i + 1 < lines.size() && lines[i + 1] != '\n')) joined += lines[i];
    }
    record = stream.text().keep(joined);
  }
  emit({&record, 1}, origin, stream);
}

void LineSplitter::emit(std::span<const Value> texts, Origin first, Emitter& stream) {
  const NewRows rows = stream.extend(texts.size());
  std::ranges::copy(texts, rows.column(0).data());
  if (options_.names_file) std::ranges::fill(rows.column(1), file_);
  rows.number_from(first);
}

void LineSplitter::emit_lines(ChunkReader& chunks, LastLine last_line, Source& source, Emitter& stream) {
  std::string_view text = chunks.text();
  if (last_line != LastLine::Whole) {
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
}

void LineSplitter::emit_sound(std::string_view text, Source& source, Emitter& stream) {
  split_lines(text, lines_);
  emit(lines_, source.take(lines_.size()), stream);
}

void LineSplitter::emit_checking(std::string_view line, Source& source, Emitter& stream) {
  if (line.size() > kMostLineBytes) too_long(line, source);
  if (is_utf8(line)) {
    const Value text = Value::of_text(line);
    emit({&text, 1}, source.take(), stream);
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

BlockParser line_block_parser(const LineOptions& options, const std::string& file) {
  return
      [names_file = options.names_file, name = repair_utf8(file)](const TextBlock& block, Emitter& stream) {
        const std::string_view text = block.text.substr(0, block.length);
        if (!is_utf8(text)) return std::optional<ParsedBlock>();
        thread_local Buffer<Value> lines;
        split_lines(text, lines);
        const NewRows rows = stream.extend(lines.size());
        std::ranges::copy(lines, rows.column(0).data());
        if (names_file) std::ranges::fill(rows.column(1), stream.text().keep(name));
        rows.number_from(Origin());
        return std::optional(ParsedBlock{.end = block.length, .lines = lines.size()});
      };
}

bool has_inner_return(std::string_view line) {
  return line.find_first_not_of('\r', line.find('\r')) != std::string_view::npos;
}

}  // namespace storm
