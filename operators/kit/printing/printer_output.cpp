#include "operators/kit/printing/printer_output.h"

#include <algorithm>
#include <utility>

#include "engine/base/errors.h"
#include "operators/kit/formats/whole_records.h"

namespace storm {
namespace {

/// Whole records are printed as they were read.
Format natural_format(const Schema& schema) {
  if (!schema.is_open()) return schema.size() == 1 ? Format::Lines : Format::Tsv;
  const auto is_tabular = [](const Field& field) {
    return field.role != FieldRole::Record || field.is_from(Demand::Records::Csv);
  };
  return std::ranges::all_of(schema.fields, is_tabular) ? Format::Csv : Format::Json;
}

}  // namespace

PrinterOutput::PrinterOutput(const PrinterConfig& config, Context& context) : config_(config) {
  Sink* sink = config.files ? nullptr : &context.setup().open_sink(config.path);
  if (config.files) files_ = context.setup().open_files(config.files->folder, config.files->text());
  const bool is_stdout = sink != nullptr && !config.path;
  std::optional<Format> format = config.format;
  if (is_stdout && context.settings().format) format = context.settings().format;
  if (!format && is_stdout && sink->is_terminal()) format = Format::Table;
  if (const auto obstacle = format == Format::Lines ? obstacle_to_lines(config) : std::nullopt)
    throw RunError(*obstacle + "; use --format tsv");
  for (size_t layout = 0; layout < config.layouts.size(); ++layout) {
    const Schema schema = config.schema_of(layout);
    formats_.push_back(format.value_or(natural_format(schema)));
    row_formats_.emplace_back();
    if (!schema.is_open()) row_formats_.back().emplace(formats_.back(), config.printed(layout), config.raw);
  }
  if (sink != nullptr) only_.emplace(*sink, formats_.front());
}

const RowFormat* PrinterOutput::row_format(size_t layout) {
  const std::scoped_lock lock(mutex_);
  return row_formats_[layout] ? &*row_formats_[layout] : nullptr;
}

const RowFormat& PrinterOutput::settle_columns(size_t layout, std::vector<PrintedField> columns) {
  const std::scoped_lock lock(mutex_);
  if (!row_formats_[layout]) row_formats_[layout].emplace(formats_[layout], std::move(columns), config_.raw);
  return *row_formats_[layout];
}

Listing& PrinterOutput::listing(const std::string& name) {
  if (only_) return *only_;
  const std::scoped_lock lock(mutex_);
  const auto found = by_name_.find(name);
  return found != by_name_.end()
             ? found->second
             : by_name_.try_emplace(name, files_->file(name), formats_.front()).first->second;
}

bool PrinterOutput::add(Listing& listing, size_t layout, const RowFormat& format, std::string lines) {
  if (!listing.add(layout, format, std::move(lines))) return files_ != nullptr;
  const std::scoped_lock lock(mutex_);
  holding_.insert(&listing);
  return true;
}

void PrinterOutput::flush() {
  const std::scoped_lock lock(mutex_);
  for (Listing* listing : std::exchange(holding_, {})) listing->flush();
  if (files_) files_->write_out();
}

void PrinterOutput::finish() {
  flush();
  if (!only_) return;
  if (const RowFormat* first = row_format(0)) return only_->finish(first->header());
  const Schema schema = config_.schema_of(0);
  const Field& record = schema.fields[*schema.record()];
  if (record.demands.front()->header().empty()) return;
  const Value null;
  WholeRecords records(schema.fields, WholeRecords::Decoded::AsRead);
  const auto column_of = [](const WholeRecords::Member& member) {
    return PrintedField{{std::string(member.name)}};
  };
  only_->finish(
      settle_columns(0, collect(records.members(std::vector(schema.size(), &null), 0), column_of)).header());
}

void PrinterOutput::save_header(ByteWriter& state) {
  state.put_count(only_ ? only_->save() : 0);
}

void PrinterOutput::restore_header(ByteReader& state) {
  const size_t saved = state.count();
  if (only_) only_->restore(saved);
}

void PrinterOutput::save(ByteWriter& state) {
  state.put_count(formats_.size());
  for (size_t layout = 0; layout < formats_.size(); ++layout) {
    const RowFormat* format = config_.schema_of(layout).is_open() ? row_format(layout) : nullptr;
    const std::span<const PrintedField> columns =
        format != nullptr ? format->fields() : std::span<const PrintedField>();
    state.put_count(columns.size());
    for (const PrintedField& column : columns) state.put_value(Value::of_text(column.name));
  }
  if (files_) files_->save(state);
}

void PrinterOutput::restore(ByteReader& state) {
  // Stdout starts anew, with a header of its own.
  const bool continues = config_.files || config_.path;
  for (size_t layout = 0, layouts = state.empty() ? 0 : state.count(); layout < layouts; ++layout) {
    std::vector<std::string> names;
    for (size_t count = state.count(); count > 0; --count) names.push_back(to_text(state.field()));
    if (continues && !names.empty() && layout < formats_.size())
      settle_columns(layout, config_.columns_named(layout, names));
  }
  if (files_ && !state.empty()) files_->restore(state);
}

}  // namespace storm
