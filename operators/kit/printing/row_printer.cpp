#include "operators/kit/printing/row_printer.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "engine/base/text.h"

namespace storm {

RowPrinter::RowPrinter(const PrinterConfig& config, PrinterOutput& output, Context& context)
    : config_(config), output_(output), context_(context), layouts_(config.layouts.size()) {
  for (size_t i = 0; i < layouts_.size(); ++i) {
    if (const Schema schema = config.schema_of(i); schema.is_open()) {
      layouts_[i].records.emplace(schema.fields, WholeRecords::Decoded::AsRead);
    } else {
      layouts_[i].format = output.row_format(i);
    }
  }
}

void RowPrinter::print(size_t layout, Columns columns, size_t rows, std::span<const Origin> origins) {
  if (!config_.files) {
    aim_at(output_.listing(""), layout);
    if (lines_.empty()) lines_.reserve(rows * columns.size() * 2 * sizeof(Value));
    if (!layouts_[layout].records) return layouts_[layout].format->append_all(lines_, columns, rows);
  }
  for (size_t row = 0; row < rows; ++row) {
    if (config_.files) {
      file_name_.clear();
      config_.files->append_name(file_name_, columns, config_.file_fields[layout], row);
      aim_at(output_.listing(file_name_), layout);
    }
    if (layouts_[layout].records) {
      print_record(columns, row, origins.empty() ? Origin() : origins[row]);
    } else {
      layouts_[layout].format->append(lines_, columns, row);
    }
  }
}

void RowPrinter::aim_at(Listing& listing, size_t layout) {
  if (&listing == listing_ && layout == layout_) return;
  needs_flush_ = submit();
  listing_ = &listing;
  layout_ = layout;
}

bool RowPrinter::submit() {
  if (!lines_.empty() &&
      output_.add(*listing_, layout_, *layouts_[layout_].format, std::exchange(lines_, {})))
    needs_flush_ = true;
  return std::exchange(needs_flush_, false);
}

void RowPrinter::learn_columns(std::span<const WholeRecords::Member> first) {
  std::vector<std::string> names;
  std::unordered_set<std::string_view> seen;
  for (const WholeRecords::Member& member : first) {
    if (seen.insert(member.name).second) names.emplace_back(member.name);
  }
  std::vector<PrintedField> columns = config_.columns_named(layout_, names);
  for (const WholeRecords::Member& member : first) {
    // A column of CSV keeps its own spelling of a field's name.
    if (member.field == nullptr || member.field->name == member.name) continue;
    PrintedField& column = *std::ranges::find(columns, member.name, &Field::name);
    column = *std::ranges::find(config_.layouts[layout_], member.field->name, &Field::name);
    column.name = member.name;
  }
  Layout& layout = layouts_[layout_];
  layout.format = &output_.settle_columns(layout_, std::move(columns));
  for (const PrintedField& column : layout.format->fields())
    layout.positions.emplace(column.name, layout.positions.size());
}

bool RowPrinter::print_table_row(const WholeRecords::Table& table, Columns columns, size_t row) {
  Layout& layout = layouts_[layout_];
  const CsvHeader& header = *table.header;
  const size_t cells = header.names.size();
  if (std::exchange(layout.table, table.number) != table.number) {
    layout.fits_table = std::ranges::equal(table.members, layout.format->fields(), {},
                                           &WholeRecords::Member::name, &Field::name);
    const auto changed =
        std::ranges::find_if(table.members, [](const auto& member) { return member.field != nullptr; });
    layout.begins_as_read = changed - table.members.begin() == std::ssize(header.names) &&
                            header.dialect.delimiter == ',' && !header.spaced &&
                            !header.dialect.backslash_escapes;
  }
  if (!layout.fits_table) return false;
  const std::string_view read = columns[table.record][row].as_text();
  const size_t copied = layout.begins_as_read && layout.format->would_write(read, cells) ? cells : 0;
  if (copied > 0) {
    lines_ += read;
  } else {
    if (cell_text_.bytes() > 0) cell_text_ = {};
    header.split(read, cells_, cell_text_);
  }
  cell_columns_.resize(table.members.size());
  for (size_t i = copied; i < table.members.size(); ++i) {
    const WholeRecords::Member& member = table.members[i];
    cell_columns_[i] = member.field != nullptr ? &columns[layout.records->position_of(*member.field)][row]
                                               : &cells_[member.cell];
  }
  layout.format->append(lines_, cell_columns_, 0, copied);
  return true;
}

void RowPrinter::print_record(Columns columns, size_t row, Origin origin) {
  Layout& layout = layouts_[layout_];
  if (output_.format_of(layout_) == Format::Json) {
    if (layout.format == nullptr) learn_columns({});
    layout.records->append_json(lines_, columns, row);
    lines_ += '\n';
    return;
  }
  const WholeRecords::Table* table =
      layout.format != nullptr ? layout.records->table_of(columns, row) : nullptr;
  if (table != nullptr && print_table_row(*table, columns, row)) return;
  const std::span<const WholeRecords::Member> members = layout.records->members(columns, row);
  if (layout.format == nullptr) learn_columns(members);
  const std::span<const PrintedField> fields = layout.format->fields();
  cells_.assign(fields.size(), Value());
  cell_columns_.resize(fields.size());
  for (size_t i = 0; i < fields.size(); ++i) cell_columns_[i] = &cells_[i];
  for (size_t i = 0; i < members.size(); ++i) {
    size_t position = i;
    if (i >= fields.size() || fields[i].name != members[i].name) {
      const auto found = layout.positions.find(members[i].name);
      if (found == layout.positions.end()) {
        const std::string cause =
            fmt::format("a record with the new key {}, where the columns are those of the first record",
                        quote(members[i].name));
        std::string record;
        layout.records->append_json(record, columns, row);
        return context_.reject(
            {origin, record, cause, R"(name the columns in "fields", use the format json)"});
      }
      position = found->second;
    }
    cells_[position] = members[i].json.empty() ? members[i].value : layout.records->as_cell(members[i]);
  }
  layout.format->append(lines_, cell_columns_, 0);
}

}  // namespace storm
