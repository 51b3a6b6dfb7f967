#include "operators/kit/files/part_reader.h"

#include <algorithm>

#include "engine/base/text.h"
#include "operators/kit/files/binary_formats.h"
#include "operators/kit/files/converters.h"

namespace storm {
namespace {

/// Of the lines before a part, and `more`. Counts when first called, and remembers.
std::function<uint64_t()> line_counter(const InputPart& part, uint64_t more) {
  return [before = FilePart{part.file.path, 0, part.begin}, more, counted = false]() mutable {
    if (std::exchange(counted, true) || before.end == 0) return more;
    scan_file(before, [&](std::string_view block) {
      more += static_cast<uint64_t>(std::ranges::count(block, '\n'));
      return true;
    });
    return more;
  };
}

}  // namespace

PartReader::PartReader(const ReaderInput& input, std::span<InputPart> parts, Pass pass, Source& source,
                       Context& context, bool peeks)
    : input_(input),
      part_(parts.front()),
      more_follow_(
          std::ranges::any_of(parts.subspan(1), [](const InputPart& part) { return !part.at.done; })),
      // A line that came behind the parts that follow it would be late for its window.
      defers_(pass == Pass::Deferring && (!more_follow_ || context.setup().reading() != Reading::ByTime)),
      peeks_(peeks),
      progress_(pass == Pass::Deferred || peeks ? nullptr : &context.setup().read_progress()),
      source_(source),
      context_(context),
      chunks_(open_at(0)) {
  number_after(0);
}

Coroutine PartReader::fill(const Emitter& stream, std::optional<Duration> patience) {
  constexpr size_t kPeekedLines = 64;
  const size_t most_lines = std::min(stream.paced_rows(), peeks_ ? kPeekedLines : SIZE_MAX);
  // A simulation must not depend on when its input arrives.
  const bool gives_up = patience && !context_.clock().is_virtual();
  const std::optional<Instant> deadline = gives_up ? std::optional(context_.now() + *patience) : std::nullopt;
  for (timed_out_ = false; !chunks_.try_fill(most_lines);) {
    timed_out_ = deadline && context_.now() >= *deadline;
    if (timed_out_) break;
    const Pause pause{Pause::Reason::Idle, deadline, chunks_.fd()};
    co_await pause;
  }
}

bool PartReader::emit_block(const BlockParser& parse, Emitter& stream) {
  const ReadPosition& at = part_.at;
  if (at.lines == 0 || at.bytes != chunks_.offset() || chunks_.last_consumed() != '\n') return false;
  if (!ahead_) {
    const FilePart stored = part_.stored();
    if (context_.setup().threads() == 1 || peeks_ || !stored.sized || stored.is_stdin() ||
        !input_.is_plain(stored.path))
      return false;
    ahead_.emplace(chunks_.fd(), stored.end.value_or(part_.file.size.value_or(0)), context_);
  }
  // A slow bolt wants fewer rows at once.
  if (stream.paced_rows() < ReadAhead::kBlockBytes / std::max<uint64_t>(1, at.bytes / at.lines)) {
    ahead_->drop_blocks();
    return false;
  }
  const std::optional<uint64_t> end = ahead_->emit_block(part_.begin + at.bytes, parse, source_, stream);
  if (!end) return false;
  chunks_.skip_to(*end - part_.begin);
  note_position();
  return true;
}

ChunkReader PartReader::open_at(uint64_t offset) const {
  FilePart stored = part_.stored();
  stored.begin += offset;
  if (part_.file.fingerprint) part_.file.fingerprint->require_fit(stored.path);
  std::unique_ptr<ByteStream> stream = open_file(stored, progress_);
  if (context_.clock().is_virtual()) stream = in_full_blocks(std::move(stream));
  if (is_compressed(stored.path)) stream = decompress(std::move(stream), stored.path);
  if (stored.begin == 0) stream = refusing_binary(std::move(stream), stored);
  return {decode(std::move(stream), input_.encoding()), stored.name(), stored.begin == 0, offset};
}

void PartReader::number_after(uint64_t lines) {
  source_.begin({part_.stored().name(), line_counter(part_, lines), more_follow_, part_.begin});
  lines_before_ = lines;
  taken_before_ = source_.taken();
}

Coroutine PartReader::catch_up(LineEnds ends) {
  const ReadPosition& at = part_.at;
  if (at.bytes == 0 || at.bytes < chunks_.offset()) co_return;
  if (input_.is_plain(part_.file.path)) {
    if (progress_ != nullptr) progress_->done += at.bytes - chunks_.bytes_read();
    chunks_ = open_at(at.bytes);
  }
  while (chunks_.offset() < at.bytes || is_within_line(ends)) {
    if (!chunks_.text().empty() && chunks_.offset() < at.bytes) {
      chunks_.drop(std::min<uint64_t>(chunks_.text().size(), at.bytes - chunks_.offset()));
    } else if (!chunks_.text().empty()) {
      drop_rest_of_line(ends);
    } else if (chunks_.ended()) {
      break;
    } else {
      co_await Pause::yield();
      co_await chunks_.fill();
    }
  }
  number_after(at.lines);
}

bool PartReader::is_within_line(LineEnds ends) const {
  if (part_.at.last == '\r' && ends == LineEnds::LfOrCr)
    return chunks_.text().empty() || chunks_.text().front() == '\n';
  return part_.at.last != '\n';
}

void PartReader::drop_rest_of_line(LineEnds ends) {
  const std::string_view text = chunks_.text();
  std::string_view rest = text.substr(0, text.find_first_of(ends == LineEnds::Lf ? "\n" : "\r\n"));
  const size_t bytes = std::min(rest.size() + 1, text.size());
  if (rest.ends_with('\r')) rest.remove_suffix(1);
  if (!rest.empty()) {
    number_after(std::max<uint64_t>(part_.at.lines, 1) - 1);
    context_.reject(
        {source_.take(), std::string(rest),
         "an earlier run took this line as whole, though it had no line end, and it has since grown by " +
             quote(rest),
         "start over with an empty --state folder"});
  }
  part_.at.last = text[bytes - 1];
  part_.at.bytes += bytes;
  chunks_.drop(bytes);
}

void PartReader::note_position() {
  ReadPosition& at = part_.at;
  if (chunks_.offset() > at.bytes && !chunks_.at_file_start()) {
    at = {chunks_.offset(), lines_before_ + (source_.taken() - taken_before_), chunks_.last_consumed()};
  }
  at.done = chunks_.ended() && !has_deferred();
}

}  // namespace storm
