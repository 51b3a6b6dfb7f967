#include "engine/api/registry.h"
#include "operators/kit/files/file_reader.h"
#include "operators/kit/files/follow/line_follower.h"
#include "operators/kit/files/line_splitter.h"

namespace storm {
namespace {

const std::vector<EntrySpec> kMultilineEntries = {{"start", OptionType::Text},
                                                  {"timeout", OptionType::Period}};

class LineReader final : public FileReader {
 public:
  LineReader(const LineOptions& options, Context& context)
      // Only reading from the start tells which lines belong together.
      : FileReader(context, options.encoding,
                   options.multiline ? ReaderInput::Cut::Never : ReaderInput::Cut::AtLines),
        options_(options),
        lines_(context, options, encoding()) {}

 private:
  Coroutine read(PartReader& part, Source& source, Output& out) override {
    co_await part.catch_up(PartReader::LineEnds::Lf);
    const BlockParser parse = line_block_parser(options_, part.chunks().name());
    while (!part.chunks().ended()) {
      if (!options_.multiline && part.emit_block(parse, out.stream())) {
        co_await out.room();
        continue;
      }
      co_await part.fill(out.stream(), lines_.patience(part.chunks()));
      const size_t before = out.stream().size();
      using enum LineSplitter::LastLine;
      const auto last = part.is_complete() ? Whole : part.has_timed_out() ? WaitsButEndsRecord : Waits;
      lines_.emit_whole_lines(part.chunks(), part.chunks().name(), last, source, out.stream());
      part.note_position();
      co_await (out.stream().size() == before || part.peeks() ? Pause::yield() : out.room());
    }
  }

  const LineOptions& options_;
  LineSplitter lines_;
};

std::optional<Multiline> plan_multiline(const Planning& planning) {
  if (!planning.options().has("multiline")) return std::nullopt;
  const Node& option = planning.options().node("multiline");
  const NodeReader read = planning.read();
  read.map(option, "\"multiline\"", entry_names(kMultilineEntries));
  Multiline multiline;
  if (const Node* timeout = option.find("timeout"))
    multiline.timeout = read.duration(*timeout, "\"timeout\"").value_or(multiline.timeout);
  if (const Node* start = read.required(option, "\"multiline\"", "start")) {
    multiline.start = read.text(*start, "\"start\"").value_or("");
    if (const std::string mistake = RecordStarts(multiline.start).mistake(); !mistake.empty())
      planning.diagnostics().error(start->place, "\"start\" is not valid: " + mistake);
  }
  return multiline;
}

SpoutPlan plan_line_reader(const Planning& planning) {
  const Options& options = planning.options();
  const bool follows = options.flag("follow");
  if (options.has("olddir") && !follows) planning.error("olddir", R"("olddir" is only for "follow")");
  std::vector<Field> fields = {{options.text("field"), FieldType::Untyped}};
  if (options.has("file-field")) fields.push_back({options.text("file-field"), FieldType::Untyped});
  const auto lines = std::make_shared<const LineOptions>(
      LineOptions{options.text("encoding"), plan_multiline(planning), options.has("file-field")});
  const auto make = [follows, old_dirs = options.texts("olddir"),
                     lines](Context& context) -> std::unique_ptr<Spout> {
    const std::vector<InputPath>& inputs = inputs_of(context);
    const bool only_stdin = inputs.size() == 1 && inputs.front().path == InputPath::kStdin;
    if (follows && !only_stdin) return make_line_follower(*lines, old_dirs, context);
    return std::make_unique<LineReader>(*lines, context);
  };
  return {.make = make,
          .streams = {planning.stream(std::move(fields))},
          .traits = {.keeps = Keeps::State,
                     .rescales = follows ? Rescales::ByCopy : Rescales::ByChoice,
                     .timing = follows ? Timing::External : Timing::Computes,
                     .rejects = true},
          .lifetime = follows ? Lifetime::Endless : Lifetime::Files,
          .paths = plan_paths(planning),
          .positions = follows ? followed_positions : ReaderInput::positions};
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
                      file_field_option(),
                      {.name = "multiline",
                       .type = OptionType::Map,
                       .help = "{start: RE2, timeout: 1s}: emit records, which go from a line that matches "
                               "to the next. On a live input, the last one ends after the timeout.",
                       .may_change = true,
                       .entries = kMultilineEntries},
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
