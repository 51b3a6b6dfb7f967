#include <fmt/core.h>

#include <algorithm>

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
constexpr size_t kMostBlockCells = 4096;

struct Config {
  std::string encoding;
  CsvWishes wishes;
  Typing typing;
  bool states_decimal;
};

Value value_of(std::string_view cell, std::string_view whole_text) {
  const bool padded = whole_text.end() - cell.begin() >= std::ptrdiff_t{sizeof(Value)};
  return padded ? Value::of_padded_text(cell.data(), cell.size()) : Value::of_text(cell);
}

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
    if (!layout_) return;
    ends_.resize(std::clamp<size_t>(kMostBlockCells / layout_->most_cells, 1, TypedRows::kMostRows) *
                 (layout_->most_cells + 1));
    // Spreadsheets write semicolons where the comma is the decimal mark, and the point sets off thousands.
    if (!config_.states_decimal) rows_.notation().doubtful_marks = layout_->delimiter == ';' ? ".," : ",";
  }

  void emit_whole_rows(ChunkReader& chunks, Source& source, Emitter& stream) {
    text_ = chunks.text();
    const bool all_utf8 = is_utf8(chunks.ended() ? text_ : text_.substr(0, text_.find_last_of("\r\n") + 1));
    CsvSplitter splitter(text_, layout_->delimiter, chunks.ended());
    // After a run of simple rows has failed, the next rows are likely no simpler.
    size_t rows_to_take_singly = all_utf8 && text_.size() <= kMostRowBytes ? 0 : SIZE_MAX;
    first_ = source.take(0);
    line_ = 0;
    while (true) {
      if (rows_to_take_singly == 0) {
        rows_.emit(stream, first_);
        const size_t count = emit_simple_rows(splitter, stream);
        if (count == 0) rows_to_take_singly = TypedRows::kMostRows;
        continue;
      }
      --rows_to_take_singly;
      const Found found = splitter.next();
      if (found == Found::Nothing) break;
      if (splitter.row().size() > kMostRowBytes) too_long(source, first_.plus(line_));
      take_row(splitter, found, all_utf8, stream);
      line_ += static_cast<uint32_t>(splitter.lines());
    }
    rows_.emit(stream, first_);
    source.take(line_);
    chunks.consume(splitter.used(), stream.text());
  }

  /// A block of rows a column at a time, or none if one of them needs a closer look. Gives their number.
  size_t emit_simple_rows(CsvSplitter& splitter, Emitter& stream) {
    const size_t start = splitter.used();
    const size_t stride = layout_->most_cells + 1;
    const size_t count = splitter.next_simple_rows(layout_->most_cells, ends_);
    const std::string_view text = text_;
    const std::string_view header = layout_->header;
    const uint32_t* const ends = ends_.data();
    const auto between = [&](uint32_t before, uint32_t end) {
      return std::string_view(text.data() + uint32_t{before + 1}, text.data() + end);
    };
    bool plainly_data = true;
    for (size_t row = 0; row < count; ++row) {
      const std::string_view line = between(ends[row * stride], ends[row * stride + stride - 1]);
      const bool may_be_blank =
          line.empty() || ((line[0] == layout_->delimiter || is_space(line[0])) && is_blank(line));
      if (may_be_blank || (line[0] == kByteOrderMark[0]) || (line[0] == header.data()[0] && line == header))
        plainly_data = false;
    }
    const std::span<Value> values = rows_.next_rows(count);
    const size_t width = layout_->columns.size();
    for (size_t field = 0; field < width; ++field) {
      const uint32_t* cell = ends + layout_->columns[field];
      for (size_t row = 0; row < count; ++row, cell += stride) {
        values[row * width + field] = value_of(between(cell[0], cell[1]), text);
      }
    }
    if (!plainly_data || !rows_.keep_all(count, line_, stream.text())) {
      splitter.go_back_to(start);
      return 0;
    }
    line_ += static_cast<uint32_t>(count);
    return count;
  }

  bool is_blank(std::string_view unquoted_row) const {
    return std::ranges::all_of(unquoted_row, [&](char c) { return c == layout_->delimiter || is_space(c); });
  }

  void take_row(const CsvSplitter& splitter, Found found, bool known_utf8, Emitter& stream) {
    const std::string_view row = splitter.row();
    const Origin origin = first_.plus(line_);
    if (!known_utf8 && !is_utf8(row)) {
      context_.reject(input_->undecodable(origin, row));
    } else if (found != Found::Row) {
      reject_quotes(found, row, origin);
    } else if (proves_data(splitter, origin)) {
      Value* value = rows_.next().data();
      for (const size_t column : layout_->columns) {
        const CsvCell& cell = splitter.cells()[column];
        *value++ = cell.escaped ? stream.text().keep(cell.unescaped()) : value_of(cell.text, text_);
      }
      if (!rows_.keep(line_, stream.text())) context_.reject(rows_.misfit(origin, row));
      if (rows_.full()) rows_.emit(stream, first_);
    }
  }

  /// Rejects a row of the wrong width.
  bool proves_data(const CsvSplitter& splitter, Origin origin) {
    const std::span<const CsvCell> cells = splitter.cells();
    if (are_blank(cells)) return false;
    const std::string_view row = without_byte_order_mark(splitter.row());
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
  /// The text being split, the origin of its first line, and how many of its lines are done.
  std::string_view text_;
  Origin first_;
  uint32_t line_ = 0;
  std::vector<uint32_t> ends_;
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
