#include "operators/kit/printing/sorted_rows.h"

#include <utility>

#include "engine/base/scratch_folder.h"
#include "operators/kit/sort/row_codec.h"
#include "operators/kit/sort/saved_records.h"

namespace storm {
namespace {

/// What it holds before it spills.
constexpr size_t kSortMemory = 128 * kMiB;
constexpr size_t kSmallLimit = 50'000;

}  // namespace

void SortedRows::Row::read(std::string_view record, const PrinterConfig& config) {
  ByteReader in(record);
  layout_ = in.index(config.layouts.size());
  values_.resize(config.layouts[layout_].size());
  columns_.clear();
  for (Value& value : values_) {
    value = in.value();
    columns_.push_back(&value);
  }
  ByteReader::require(in.empty());
}

SortedRows::SortedRows(const PrinterConfig& config, Context& context)
    : config_(config),
      order_(config.sort),
      store_(make_spill_file(temporary_folder(), context.component_id())),
      memory_(kSortMemory, 1, true),
      sorter_(memory_, *store_) {
  memory_.helpers = helpers_of(context);
  if (config.limit && *config.limit <= kSmallLimit) top_.emplace(*config.limit);
}

RowOrder SortedRows::survey(size_t layout, RowOrder::Columns columns, size_t rows) {
  if (order_.survey(layout, columns, rows)) stale_ = true;
  if (order_.is_provisional()) move_top_to_sorter();
  return order_;
}

void SortedRows::add(size_t layout, RowOrder::Columns columns, const RowKeys& keys) {
  for (size_t row = 0; row < keys.size(); ++row) {
    if (top_ && !top_->admits(keys[row])) continue;
    record_.clear();
    record_.end_at(row_codec::put_unsigned(record_.room(row_codec::kValueBytes), layout));
    for (const Value* column : columns) row_codec::append(record_, column[row]);
    if (top_) {
      top_->add(std::string(keys[row]), std::string(record_.view()));
    } else {
      sorter_.add(keys[row], record_.view());
    }
  }
}

void SortedRows::add_row() {
  keys_.make(survey(row_.layout(), row_.columns(), 1), row_.layout(), row_.columns(), 1);
  add(row_.layout(), row_.columns(), keys_);
}

void SortedRows::move_top_to_sorter() {
  if (!top_) return;
  for (const auto& [key, record] : top_->take_sorted()) sorter_.add(key, record);
  top_.reset();
}

RunMerger& SortedRows::sort() {
  move_top_to_sorter();
  if (std::exchange(stale_, false)) {
    RecordSorter stale = std::exchange(sorter_, RecordSorter(memory_, *store_));
    for (RunMerger& rows = stale.sort(); !rows.empty(); rows.pop()) {
      row_.read(rows.front().payload(), config_);
      add_row();
    }
  }
  return sorter_.sort_for_good();
}

void SortedRows::clear() {
  sorter_ = RecordSorter(memory_, *store_);
}

void SortedRows::save(StateWriter& state) {
  order_.save(state);
  if (top_) {
    PaddedBytes records;
    for (const auto& [key, record] : top_->records()) Record::append(records, key, record);
    saved_records::put(state, records.view());
  }
  sorter_.save(state);
}

bool SortedRows::restore(StateReader& state) {
  order_.restore(state);
  bool any = false;
  saved_records::read(state, [&](const Record& record) {
    row_.read(record.payload(), config_);
    for (const Value* value : row_.columns()) ByteReader::require(fits_field(*value));
    add_row();
    any = true;
  });
  return any;
}

}  // namespace storm
