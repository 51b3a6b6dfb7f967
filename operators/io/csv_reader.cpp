#include <fmt/core.h>

#include "engine/api/registry.h"
#include "engine/data/errors.h"
#include "engine/data/text.h"
#include "operators/io/chunk_reader.h"
#include "operators/io/csv_layout.h"
#include "operators/io/reader_input.h"
#include "operators/parse/typed_rows.h"

namespace storm {
namespace {

using Found = CsvSplitter::Found;

constexpr size_t kMostRowBytes = 16 * kMiB;

struct Config {
  std::string encoding;
  CsvWishes wishes;
  Typing typing;
  bool states_decimal;
};

class CsvReader final : public Spout {
 public:
  CsvReader(const Config& config, Context& context)
      : config_(config),
        context_(context),
        // Only reading from the start tells whether a line end is inside quotes.
        input_(context.shared<ReaderInput>(context, config.encoding, ReaderInput::Cut::Never)),
        rows_(config.typing) {}

  Work run(Source& source, Output& out) override {
    for (const FilePart& part : input_->parts_of(context_.task_index())) {
      ChunkReader chunks(input_->open(part, source), true);
      CsvLayoutSearch search(config_.wishes, part.name());
      layout_.reset();
      while (!chunks.ended()) {
        co_await chunks.fill();
        if (!layout_) find_layout(search, chunks, source);
        if (layout_) emit_whole_rows(chunks, source, out.stream());
        // One byte more may be the CR of a row that is just short enough.
        if (chunks.text().size() > kMostRowBytes + 1) too_long(source, source.take());
        co_await Pause::yield();
      }
    }
  }

 private:
  void find_layout(CsvLayoutSearch& search, ChunkReader& chunks, Source& source) {
    std::string_view rest = chunks.text();
    const size_t lines_before = search.lines();
    layout_ = search.advance(rest, chunks.ended());
    source.take(search.lines() - lines_before);
    TextStore unused;
    chunks.consume(chunks.text().size() - rest.size(), unused);
    // Spreadsheets write semicolons where the comma is the decimal mark, and the point sets off thousands.
    if (layout_ && !config_.states_decimal)
      rows_.notation().doubtful_marks = layout_->delimiter == ';' ? ".," : ",";
  }

  void emit_whole_rows(ChunkReader& chunks, Source& source, Emitter& stream) {
    const std::string_view text = chunks.text();
    text_end_ = text.data() + text.size();
    const bool all_utf8 = is_utf8(chunks.ended() ? text : text.substr(0, text.find_last_of("\r\n") + 1));
    CsvSplitter splitter(text, layout_->delimiter, chunks.ended());
    const Origin first = source.take(0);
    uint32_t line = 0;
    for (Found found{}; (found = splitter.next()) != Found::Nothing;
         line += static_cast<uint32_t>(splitter.lines())) {
      const std::string_view row = splitter.row();
      if (row.size() > kMostRowBytes) too_long(source, first.plus(line));
      if (!all_utf8 && !is_utf8(row)) {
        context_.reject(input_->undecodable(first.plus(line), row));
      } else if (found != Found::Row) {
        reject_quotes(found, row, first.plus(line));
      } else if (is_plainly_data(splitter) || proves_data(splitter, first.plus(line))) {
        read_cells(splitter.cells(), stream.text());
        if (!rows_.keep(line, stream.text())) context_.reject(rows_.misfit(first.plus(line), row));
        if (rows_.full()) rows_.emit(stream, first);
      }
    }
    rows_.emit(stream, first);
    source.take(line);
    chunks.consume(splitter.used(), stream.text());
  }

  /// A quick test that most rows pass.
  bool is_plainly_data(const CsvSplitter& splitter) const {
    const std::span<const CsvCell> cells = splitter.cells();
    const std::string_view row = splitter.row();
    return cells.size() == layout_->most_cells && !cells[0].text.empty() && !is_space(cells[0].text[0]) &&
           row[0] != layout_->header[0] && row[0] != kByteOrderMark[0];
  }

  /// Rejects a row of the wrong width.
  bool proves_data(const CsvSplitter& splitter, Origin origin) {
    const std::span<const CsvCell> cells = splitter.cells();
    if (are_blank(cells)) return false;
    std::string_view row = splitter.row();
    if (row.starts_with(kByteOrderMark)) row.remove_prefix(kByteOrderMark.size());
    // In a file of one column, the column's name may well be a value too.
    if (row == layout_->header && cells.size() > 1) {
      context_.note("header", context_.place_of(origin) + "passing over a repeat of the header");
      return false;
    }
    const bool too_many =
        cells.size() > layout_->most_cells && !are_blank(cells.subspan(layout_->most_cells));
    if (!too_many && cells.size() >= layout_->least_cells) return true;
    context_.reject(
        {origin, std::string(splitter.row()),
         fmt::format("the row has {} instead of {}: {}", count_of(cells.size(), "cell"),
                     too_many ? layout_->most_cells : layout_->least_cells, quote(row)),
         too_many ? "put quotes around a cell that holds " + quote({&layout_->delimiter, 1}) : ""});
    return false;
  }

  void read_cells(std::span<const CsvCell> cells, TextStore& store) {
    Value* value = rows_.next().data();
    for (const size_t column : layout_->columns) {
      const CsvCell& cell = cells[column];
      if (!cell.escaped && text_end_ - cell.text.data() >= std::ptrdiff_t{sizeof(Value)}) [[likely]] {
        *value++ = Value::of_padded_text(cell.text.data(), cell.text.size());
      } else {
        *value++ = store.keep(cell.unescaped());
      }
    }
  }

  void reject_quotes(Found fault, std::string_view row, Origin origin) {
    const std::string_view cause = fault == Found::UnclosedQuote
                                       ? "a quote is never closed"
                                       : "a quote is not closed at the end of its cell";
    context_.reject({origin, std::string(row), fmt::format("{}: {}", cause, quote(row)),
                     "put quotes around the whole cell and double those inside it"});
  }

  [[noreturn]] static void too_long(const Source& source, Origin origin) {
    throw RunError(
        fmt::format("{}: the row is longer than the limit of {} for a field or a row; is a quote left open?",
                    source.place(origin.position()), format_size(kMostRowBytes)));
  }

  const Config& config_;
  Context& context_;
  std::shared_ptr<const ReaderInput> input_;
  /// Of the file being read, once it is known.
  std::optional<CsvLayout> layout_;
  const char* text_end_ = nullptr;
  TypedRows rows_;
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

CsvWishes plan_wishes(const Planning& planning, const std::vector<Node>& sources, char decimal) {
  CsvWishes wishes{plan_delimiters(planning, decimal)};
  for (const Node& source : sources) {
    if (planning.options().flag("header")) {
      wishes.headers.push_back(source.text);
    } else if (planning.options().node("fields").is_map()) {
      const auto number = planning.read().integer(source, "a column of a file without a header", 1);
      wishes.positions.push_back(static_cast<size_t>(number.value_or(1) - 1));
    } else {
      wishes.positions.push_back(wishes.positions.size());
    }
  }
  return wishes;
}

Blueprint plan(const Planning& planning) {
  const Options& options = planning.options();
  const FieldSources named = plan_field_sources(planning);
  Typing typing = plan_typing(planning, named.fields);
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
  const Config config{options.text("encoding"), plan_wishes(planning, named.sources, typing.notation.decimal),
                      typing, options.has("decimal")};
  return {.make_spout = tasks_of<CsvReader>(config),
          .streams = {planning.stream(typing.declared(FieldType::Text))},
          .paths = plan_paths(planning),
          .rejects = true};
}

}  // namespace

OperatorSpec csv_reader_operator() {
  return {
      .name = "csv-reader",
      .role = Role::Spout,
      .summary = "Emits the named columns of each row of its CSV files or of stdin.",
      .options = {paths_option(),
                  {.name = "fields",
                   .type = OptionType::FieldsOrMap,
                   .help = "The columns to read: their names, or each field's name to its header. Letter "
                           "case and outer spaces do not matter.",
                   .required = true},
                  types_option(),
                  time_format_option(),
                  {.name = "header",
                   .type = OptionType::Flag,
                   .help = "Without one, the fields are the first columns, or map to column numbers from 1.",
                   .fallback = "true"},
                  {.name = "delimiter", .help = "By default whichever of , ; tab and | fits."},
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
)",
      .plan = plan};
}

}  // namespace storm
