#include "engine/api/registry.h"
#include "operators/kit/files/file_reader.h"
#include "operators/kit/files/follow/line_follower.h"
#include "operators/kit/files/line_splitter.h"

namespace storm {
namespace {

class LineReader final : public FileReader {
 public:
  LineReader(const std::string& encoding_option, Context& context)
      : FileReader(context, encoding_option, ReaderInput::Cut::AtLines), lines_(context, encoding()) {}

 private:
  Coroutine read(PartReader& part, Source& source, Output& out) override {
    co_await part.catch_up(PartReader::LineEnds::Lf);
    while (!part.chunks().ended()) {
      co_await part.fill(out.stream());
      const size_t before = out.stream().size();
      const auto last = part.is_complete() ? LineSplitter::LastLine::Whole : LineSplitter::LastLine::Waits;
      lines_.emit_whole_lines(part.chunks(), last, source, out.stream());
      part.note_position();
      co_await (out.stream().size() == before || part.peeks() ? Pause::yield() : out.room());
    }
  }

  LineSplitter lines_;
};

SpoutPlan plan_line_reader(const Planning& planning) {
  const Options& options = planning.options();
  const bool follows = options.flag("follow");
  if (options.has("olddir") && !follows) planning.error("olddir", R"("olddir" is only for "follow")");
  const auto make = [follows, old_dirs = options.texts("olddir"),
                     encoding = options.text("encoding")](Context& context) -> std::unique_ptr<Spout> {
    const std::vector<InputPath>& inputs = inputs_of(context);
    const bool only_stdin = inputs.size() == 1 && inputs.front().path == InputPath::kStdin;
    if (follows && !only_stdin) return make_line_follower(encoding, old_dirs, context);
    return std::make_unique<LineReader>(encoding, context);
  };
  return {.make = make,
          .streams = {planning.stream({{options.text("field"), FieldType::Untyped}})},
          .traits = {.keeps = Keeps::State,
                     .timing = follows ? Timing::External : Timing::Computes,
                     .rejects = true},
          .lifetime = follows ? Lifetime::Endless : Lifetime::Files,
          .paths = plan_paths(planning)};
}

}  // namespace

OperatorSpec line_reader_operator() {
  return {.name = "line-reader",
          .summary = "Emits each line of its files or of stdin, without its line end.",
          .options = {paths_option(),
                      {.name = "field",
                       .help = "The name of the field that holds the line.",
                       .fallback = "line",
                       .may_change = true},
                      encoding_option(),
                      {.name = "follow",
                       .type = OptionType::Flag,
                       .help = "Never ends, but reads on as its files grow, are rotated or appear.",
                       .fallback = "false"},
                      {.name = "olddir",
                       .type = OptionType::Texts,
                       .help = "Folders that followed logs are rotated into, from each log's own. Those in "
                               "or next to it are found without this.",
                       .may_change = true}},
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
