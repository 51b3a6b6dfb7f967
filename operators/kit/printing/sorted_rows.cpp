#include "operators/kit/printing/sorted_rows.h"

#include <utility>

#include "engine/base/scratch_folder.h"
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

SortedRows::SortedRows(const PrinterConfig& config, const std::string& component_id)
    : config_(config),
      order_(config.sort),
      store_(make_spill_file(temporary_folder(), component_id)),
      memory_(kSortMemory, 1),
      sorter_(memory_, *store_) {
  if (config.limit && *config.limit <= kSmallLimit) top_.emplace(*config.limit);
}

void SortedRows::add(size_t layout, RowOrder::Columns columns, size_t rows) {
  if (order_.survey(layout, columns, rows)) stale_ = true;
  if (order_.is_provisional()) move_top_to_sorter();
  for (size_t row = 0; row < rows; ++row) {
    key_.clear();
    order_.append_key(key_, layout, columns, row);
    if (top_ && !top_->admits(key_)) continue;
    record_.clear();
    pack_unsigned(record_, layout);
    for (const Value* column : columns) pack(record_, column[row]);
    if (top_) {
      top_->add(key_, record_);
    } else {
      sorter_.add(key_, record_);
    }
  }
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
      add(row_.layout(), row_.columns(), 1);
    }
  }
  return sorter_.sort();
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
    add(row_.layout(), row_.columns(), 1);
    any = true;
  });
  return any;
}

}  // namespace storm
