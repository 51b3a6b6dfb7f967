#include <fmt/core.h>

#include "engine/api/registry.h"
#include "engine/data/errors.h"
#include "engine/data/text.h"
#include "operators/readers/chunk_reader.h"
#include "operators/readers/reader_input.h"

namespace storm {
namespace {

constexpr size_t kMostLineBytes = 64 * kMiB;

struct LineReaderConfig {
  std::string encoding;
};

/// Removes the first line from text that is not empty, and gives it without its LF or CRLF.
std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

class LineReader final : public Spout {
 public:
  LineReader(const LineReaderConfig& config, Context& context)
      : context_(context),
        input_(context.shared<ReaderInput>(context, config.encoding, ReaderInput::Cut::AtLines)) {}

  Work run(Source& source, Output& out) override {
    for (const FilePart& part : input_->parts_of(context_.task_index())) {
      ChunkReader chunks(input_->open(part, source), part.begin == 0);
      searched_ = 0;
      while (!chunks.ended()) {
        co_await chunks.fill();
        const size_t before = out.stream().size();
        emit_whole_lines(chunks, source, out.stream());
        co_await (out.stream().size() == before ? Pause::yield() : out.room());
      }
    }
  }

 private:
  void emit_whole_lines(ChunkReader& chunks, Source& source, Emitter& stream) {
    std::string_view text = chunks.text();
    if (!chunks.ended()) {
      const void* last = memrchr(text.data() + searched_, '\n', text.size() - searched_);
      text = text.substr(
          0, last == nullptr ? 0 : static_cast<size_t>(static_cast<const char*>(last) - text.data()) + 1);
    }
    chunks.consume(text.size(), stream.text());
    if (text.size() <= kMostLineBytes && is_utf8(text)) {
      emit_sound(text, source, stream);
    } else {
      emit_checking_each(text, source, stream);
    }
    searched_ = chunks.text().size();
    // One byte more may be the CR of a line that is just short enough.
    if (searched_ > kMostLineBytes + 1) too_long(source);
  }

  void emit_sound(std::string_view text, Source& source, Emitter& stream) {
    lines_.clear();
    while (!text.empty()) lines_.push_back(Value::of_text(take_line(text)));
    const NewRows rows = stream.extend(lines_.size());
    std::ranges::copy(lines_, rows.column(0).data());
    rows.number_from(source.take(lines_.size()));
  }

  void emit_checking_each(std::string_view text, Source& source, Emitter& stream) {
    while (!text.empty()) {
      const std::string_view line = take_line(text);
      if (line.size() > kMostLineBytes) too_long(source);
      if (is_utf8(line)) {
        stream.emit({Value::of_text(line)}, source.take());
      } else {
        context_.reject(input_->undecodable(source.take(), line));
      }
    }
  }

  [[noreturn]] static void too_long(Source& source) {
    throw RunError(fmt::format("{}: the line is longer than the limit of {}",
                               source.place(source.take().position()), format_size(kMostLineBytes)));
  }

  Context& context_;
  std::shared_ptr<const ReaderInput> input_;
  /// So much of the unconsumed text is known to hold no line end.
  size_t searched_ = 0;
  Buffer<Value> lines_;
};

Blueprint plan_line_reader(const Planning& planning) {
  const Options& options = planning.options();
  return {.make_spout = tasks_of<LineReader>(LineReaderConfig{options.text("encoding")}),
          .streams = {planning.stream({{options.text("field"), FieldType::Text}})},
          .paths = plan_paths(planning),
          .rejects = true,
          .keeps = Keeps::State};
}

}  // namespace

OperatorSpec line_reader_operator() {
  return {
      .name = "line-reader",
      .role = Role::Spout,
      .summary = "Emits each line of its files or of stdin, without its LF or CRLF.",
      .options = {paths_option(),
                  {.name = "field", .help = "The name of the field that holds the line.", .fallback = "line"},
                  encoding_option()},
      .example = R"(spouts:
  - {id: read, type: line-reader, options: {field: text}}
bolts:
  - {id: print, type: printer}
streams:
  - {from: read, to: print}
)",
      .plan = plan_line_reader};
}

}  // namespace storm
