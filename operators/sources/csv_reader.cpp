#include <fmt/format.h>

#include <algorithm>

#include "engine/api/registry.h"
#include "engine/tuple/encoding.h"
#include "operators/kit/files/file_reader.h"
#include "operators/kit/formats/csv_header.h"
#include "operators/kit/formats/csv_header_guess.h"
#include "operators/kit/formats/csv_rows.h"

namespace storm {
namespace {

struct CsvReaderConfig {
  std::string encoding;
  CsvWishes wishes;
  Typing typing;
  bool states_decimal;
  bool names_file;
  std::shared_ptr<Demand> demand;
};

class CsvReader final : public FileReader {
 public:
  CsvReader(const CsvReaderConfig& config, Context& context)
      // Only reading from the start tells whether a line end is inside quotes.
      : FileReader(context, config.encoding, ReaderInput::Cut::Never),
        config_(config),
        currencies_(context.setup().shared<Currencies>()) {}

  void save(StateWriter& state) override {
    FileReader::save(state);
    currencies_->save(state);
  }

  void restore(StateReader& state, bool ended) override {
    FileReader::restore(state, ended);
    currencies_->restore(state);
  }

 private:
  /// The two ways through what follows a header.
  struct Data {
    CsvRows rows;
    BlockParser parse_block;
  };

  Coroutine read(PartReader& part, Source& source, Output& out) override {
    ChunkReader& chunks = part.chunks();
    CsvLayoutSearch search(config_.wishes, chunks.name());
    std::optional<Data> data;
    while (!chunks.ended()) {
      if (data && part.emit_block(data->parse_block, out.stream())) {
        co_await out.room();
        continue;
      }
      co_await part.fill(out.stream());
      if (!data) {
        // A resumed run finds the layout again, so that it need not be saved.
        find_layout(search, chunks, source, data);
        if (data) co_await part.catch_up(PartReader::LineEnds::LfOrCr);
      }
      if (data) {
        chunks.consume(data->rows.emit(chunks.text(), part.is_complete(), source, out.stream()),
                       out.stream().text());
        part.note_position();
      }
      // One byte more may be the CR of a row that is just short enough.
      if (chunks.text().size() > CsvSplitter::kMostRowBytes + 1) refuse_long_csv_row(source, source.take());
      co_await Pause::yield();
    }
    if (data && !part.has_deferred()) data->rows.totals().point_out(context_);
  }

  void find_layout(CsvLayoutSearch& search, ChunkReader& chunks, Source& source, std::optional<Data>& data) {
    std::string_view rest = chunks.text();
    const size_t lines_before = search.lines();
    const std::optional<CsvLayout> layout = search.advance(rest, chunks.ended());
    source.take(search.lines() - lines_before);
    chunks.drop(chunks.text().size() - rest.size());
    if (!layout) return;
    if (const std::optional<size_t> line = search.guessed_line())
      context_.note("guessed",
                    fmt::format("{}:{}: taking this for the header, and the lines above it for titles",
                                chunks.name(), *line));
    if (config_.wishes.headers.empty() && std::ranges::any_of(layout->names, spells_figure))
      context_.note("numbers",
                    fmt::format("{}:{}: taking this for the header, though it has a number; to be sure, {}",
                                chunks.name(), search.lines(), kIfNoHeader));
    if (!layout->names.empty()) {
      std::string room;
      std::string packed;
      pack(packed, CsvHeader{layout->dialect, layout->spaced, layout->names}.as_value(room));
      config_.demand->offer_header(packed);
    }
    Typing typing = config_.typing;
    // Spreadsheets write semicolons where the comma is the decimal mark, and the point sets off thousands.
    if (!config_.states_decimal && layout->dialect.delimiter == ';') typing.notation.doubtful_marks = ".,";
    const auto make_rows = std::make_shared<std::function<CsvRows(Currencies&)>>(
        [layout = *layout, typing = std::move(typing), encoding = encoding(), &config = config_,
         &context = context_, name = chunks.name()](Currencies& currencies) {
          return CsvRows(layout, config.wishes.ignores_extra_cells, TypedRows(typing, currencies),
                         config.names_file ? std::optional(name) : std::nullopt, encoding, context);
        });
    const auto parse_block = [make_rows, settled = currencies_](const TextBlock& block, Emitter& stream) {
      // The first sign in the file decides, whichever thread is the fastest.
      const auto seen = std::make_shared<Currencies>();
      std::optional<ParsedBlock> parsed = (*make_rows)(*seen).emit_block(block, stream);
      if (parsed) parsed->fits_earlier = [settled, seen] { return settled->agree_on(*seen); };
      return parsed;
    };
    data.emplace(Data{(*make_rows)(*currencies_), parse_block});
  }

  const CsvReaderConfig& config_;
  std::shared_ptr<Currencies> currencies_;
};

std::string plan_delimiters(const Planning& planning, char decimal) {
  const std::optional<std::string> written = planning.options().optional_text("delimiter");
  if (!written) return decimal == ',' ? ";\t|," : ",;\t|";
  if (*written == "tab" || *written == "\\t") return "\t";
  if (written->size() != 1 || written->find_first_of("\"\r\n") == 0) {
    planning.error("delimiter", "\"delimiter\" must be one ASCII character other than a quote or a line end",
                   R"(such as ";" or "\t")");
  }
  return *written;
}

CsvDialect plan_dialect(const Planning& planning) {
  const Options& options = planning.options();
  CsvDialect dialect{.backslash_escapes = options.text("escape") == "backslash",
                     .comment = options.optional_text("comment").value_or("")};
  if (options.has("quote"))
    dialect.quote = options.text("quote") == "none" ? CsvDialect::Quote::None : CsvDialect::Quote::Double;
  if (options.has("comment") &&
      (dialect.comment.empty() || dialect.comment.find_first_of("\r\n") != std::string::npos))
    planning.error("comment", "\"comment\" must be what such a line begins with",
                   R"(such as "#", in quotes)");
  if (dialect.backslash_escapes && options.optional_text("delimiter") == "\\")
    planning.error("escape", "a backslash cannot be both the delimiter and the escape");
  return dialect;
}

CsvWishes plan_wishes(const Planning& planning, const FieldSources& named, char decimal) {
  CsvWishes wishes{.delimiters = plan_delimiters(planning, decimal),
                   .dialect = plan_dialect(planning),
                   .skipped_lines = static_cast<size_t>(planning.options().integer("skip-rows")),
                   .ignores_extra_cells = planning.options().text("extra-cells") == "ignore",
                   .is_open = !planning.options().has("fields"),
                   .wants_whole_rows = named.has_record(),
                   .taken = planning.demand()->taken};
  if (wishes.is_open && !planning.options().flag("header"))
    planning.error("header", R"(a file without a header needs "fields", which name its columns)");
  for (const Node& source : named.sources) {
    if (planning.options().flag("header")) {
      wishes.headers.push_back(source.text);
    } else if (!wishes.is_open && planning.options().node("fields").is_map()) {
      const auto number = planning.read().integer(source, "a column of a file without a header", 1);
      wishes.positions.push_back(static_cast<size_t>(number.value_or(1) - 1));
    } else {
      wishes.positions.push_back(wishes.positions.size());
    }
  }
  return wishes;
}

SpoutPlan plan_csv_reader(const Planning& planning) {
  const Options& options = planning.options();
  const FieldSources named = plan_field_sources(planning);
  Typing typing = plan_typing(planning, named.fields);
  planning.demand()->records = Demand::Records::Csv;
  if (options.has("file-field")) typing.fields.push_back({options.text("file-field")});
  typing.notation.offers_decimal = true;
  if (options.has("decimal")) {
    typing.notation.decimal = options.text("decimal").front();
    typing.notation.doubtful_marks.clear();
    if (typing.notation.decimal == ',' && !options.has("types")) {
      planning.diagnostics().warn(options.place("decimal"),
                                  "\"decimal\" has no effect on fields that stay text",
                                  "name the numbers in \"types\"");
    }
  }
  const CsvReaderConfig config{options.text("encoding"),
                               plan_wishes(planning, named, typing.notation.decimal),
                               typing,
                               options.has("decimal"),
                               options.has("file-field"),
                               planning.demand()};
  return {.make = tasks_of<CsvReader>(config),
          .streams = {planning.stream(typing.declared(FieldType::Untyped))},
          .traits = {.keeps = Keeps::State, .rescales = Rescales::ByChoice, .rejects = true},
          .lifetime = Lifetime::Files,
          .paths = plan_paths(planning),
          .positions = ReaderInput::positions};
}

}  // namespace

// The options that a refusal names may change, so that a run with saved state can go on with them.
OperatorSpec csv_reader_operator() {
  return {
      .name = "csv-reader",
      .summary = "Emits each row of its CSV files or of stdin, or the named columns of it.",
      .options = {paths_option(),
                  {.name = "fields",
                   .type = OptionType::FieldsOrMap,
                   .help = "The columns to read: their names, or each field's name to its header. Letter "
                           "case and outer spaces do not matter. By default the whole row passes on, and "
                           "later components name what they need."},
                  file_field_option(),
                  types_option(),
                  time_format_option(),
                  year_option(),
                  zone_option(),
                  {.name = "header",
                   .type = OptionType::Flag,
                   .help = "Without one, the fields are the first columns, or map to column numbers from 1.",
                   .fallback = "true"},
                  {.name = "delimiter", .help = "By default whichever of , ; tab and | fits."},
                  {.name = "quote",
                   .type = OptionType::Choice,
                   .help = "With none, quotes are plain text. By default they set off cells, but one whose "
                           "lines would each be a whole row is refused.",
                   .choices = {"double", "none"},
                   .may_change = true},
                  {.name = "escape",
                   .type = OptionType::Choice,
                   .help = R"(With backslash, \" is a quote, as "" in quotes always is.)",
                   .fallback = "double",
                   .choices = {"double", "backslash"}},
                  {.name = "comment", .help = R"(Lines that begin with this, such as "#", are skipped.)"},
                  {.name = "skip-rows",
                   .type = OptionType::Integer,
                   .help = "How many lines at the top of each file to pass over.",
                   .fallback = "0",
                   .may_change = true},
                  {.name = "extra-cells",
                   .type = OptionType::Choice,
                   .help =
                       "What becomes of a row with a cell that is not blank behind the last named column.",
                   .fallback = "reject",
                   .choices = {"reject", "ignore"},
                   .may_change = true},
                  {.name = "decimal",
                   .type = OptionType::Choice,
                   .help = "The decimal mark; by default a point, with numbers such as 1,234 refused as "
                           "ambiguous.",
                   .choices = {".", ","}},
                  encoding_option()},
      .example = R"(spouts:
  - id: orders
    type: csv-reader
    options:
      fields: {region: Sales region, amount: Amount}
      types: {amount: float}
bolts:
  - {id: print, type: printer}
streams:
  - {from: orders, to: print}
)",
      .plan = plan_csv_reader};
}

}  // namespace storm
