#include "operators/kit/state/time_order.h"

#include <algorithm>

#include "operators/kit/sort/row_codec.h"
#include "operators/kit/sort/saved_records.h"
#include "operators/kit/state/key_bytes.h"

namespace storm {
namespace {

constexpr size_t kChunkRows = 1024;
constexpr size_t kChunkBytes = 256 * kKiB;
constexpr size_t kMostFixedBytes = 32;
constexpr size_t kPositionBytes = 6;

/// Its last so many bytes.
char* put_big_endian(char* out, uint64_t number, size_t bytes = sizeof(uint64_t)) {
  return row_codec::put_word(out, __builtin_bswap64(number << 8 * (sizeof number - bytes)), bytes);
}

}  // namespace

std::vector<Side> Side::of_inputs(const Planning& planning) {
  std::vector<Side> sides;
  for (size_t i = 0; i < planning.inputs().size(); ++i) {
    const Input& input = planning.inputs()[i];
    if (!input.signals) sides.push_back({i, std::vector(input.schema.size(), true)});
  }
  return sides;
}

TimeOrder::TimeOrder(std::span<const Side> sides, size_t memory, SpillStore& store, Context& context)
    : sides_(sides), context_(context), memory_(memory, 1), sorter_(memory_, store) {
  for (const Side& side : sides) {
    std::vector<size_t>& fields = fields_.emplace_back();
    for (size_t field = 0; field < side.reads.size(); ++field) {
      if (side.reads[field]) fields.push_back(field);
    }
  }
}

void TimeOrder::add(const Rows& rows, size_t side, std::span<const std::optional<int64_t>> times) {
  columns_ = collect(fields_[side], [&](size_t field) { return rows.column(field).data(); });
  for (size_t row = 0; row < times.size(); ++row) {
    const Origin origin = rows.origin(row);
    if (const std::optional<int64_t> time = times[row])
      add_row(row, side, *time, origin.is_joint() ? context_.lasting(origin) : origin);
  }
}

// The key is the time, the rank, and the source, run and position or else the values. The payload is the
// side, the run, the origin and the values.
void TimeOrder::add_row(size_t row, size_t side, int64_t time, Origin origin) {
  const std::span<const Value* const> columns = columns_;
  size_t most = 2 * kMostFixedBytes;
  for (const Value* column : columns) most += row_codec::most_bytes_of(column[row]);
  // Of the key, what stands in for a record's place, and what ends it.
  key_end_.clear();
  for (size_t i = 0; !origin.known() && i < columns.size(); ++i) append_sort_key(key_end_, columns[i][row]);
  pack_unsigned(key_end_, side + 1);
  const size_t key_size = sizeof time + 1 + sizeof(uint16_t) +
                          (origin.known() ? sizeof run_ + kPositionBytes : 0) + key_end_.size();
  sorter_.add(key_size, most + key_end_.size(), [&](char* out) {
    out = put_big_endian(out, prefix_of_time(time));
    *out++ = static_cast<char>(sides_[side].rank);
    out = put_big_endian(out, origin.known() ? origin.source() : UINT16_MAX, sizeof(uint16_t));
    if (origin.known())
      out = put_big_endian(put_big_endian(out, run_, sizeof run_), origin.position(), kPositionBytes);
    for (const char byte : key_end_) *out++ = byte;
    for (const uint64_t number : {uint64_t{side}, uint64_t{run_}, origin.bits()})
      out = row_codec::put_unsigned(out, number);
    for (const Value* column : columns) out = row_codec::put(out, column[row]);
    return out;
  });
  sorted_ = nullptr;
  first_time_ = std::min(first_time_, time);
}

uint32_t TimeOrder::read(const Record& record, std::span<const std::shared_ptr<Batch>> batches) const {
  const char* in = record.payload().begin();
  const size_t side = row_codec::take_unsigned(in);
  const bool is_of_this_run = row_codec::take_unsigned(in) == run_;
  const Origin origin = Origin::of_bits(row_codec::take_unsigned(in));
  Batch& batch = *batches[side];
  const size_t row = batch.size++;
  batch.origins[row] = (is_of_this_run ? origin : Origin()).at(time_of_prefix(record.prefix()));
  for (const size_t field : fields_[side]) batch.columns[field][row] = batch.text->keep(row_codec::take(in));
  return static_cast<uint32_t>(side);
}

TimeOrder::Chunk TimeOrder::take_before(int64_t time) {
  if (sorted_ == nullptr) {
    sorter_.consolidate();
    sorted_ = &sorter_.sort();
  }
  const auto batches = collect(sides_, [](const Side& side) {
    auto batch = std::make_shared<Batch>();
    batch->columns.resize(side.reads.size());
    for (Buffer<Value>& column : batch->columns) column.resize(kChunkRows);
    batch->origins.resize(kChunkRows);
    return batch;
  });
  Chunk chunk;
  chunk.order.reserve(kChunkRows);
  for (size_t bytes = 0; first_time_ < time && chunk.order.size() < kChunkRows && bytes < kChunkBytes;) {
    bytes += sorted_->front().payload().size();
    chunk.order.push_back(read(sorted_->front(), batches));
    sorted_->pop();
    first_time_ = sorted_->empty() ? kAfterAllTime : time_of_prefix(sorted_->front_prefix());
  }
  for (size_t side = 0; side < sides_.size(); ++side) {
    Batch& batch = *batches[side];
    batch.origins.resize(batch.size);
    for (size_t field = 0; field < batch.columns.size(); ++field) {
      batch.columns[field].resize(batch.size);
      if (!sides_[side].reads[field]) std::ranges::fill(batch.columns[field], Value());
    }
    chunk.sides.push_back({batches[side], 0, batch.size});
  }
  return chunk;
}

void TimeOrder::prepare_to_save() {
  sorter_.consolidate();
  sorted_ = nullptr;
}

void TimeOrder::save(StateWriter& state) {
  state.put_count(run_);
  sorter_.save(state);
}

void TimeOrder::restore(StateReader& state,
                        const std::function<void(size_t, std::span<const Value>)>& on_row) {
  run_ = std::max(run_, static_cast<uint32_t>(state.index(UINT32_MAX - 1) + 1));
  std::vector<Value> row;
  saved_records::read(state, [&](const Record& record) {
    ByteReader in(record.payload());
    const int64_t time = time_of_prefix(record.prefix());
    const size_t side = in.index(sides_.size());
    ByteReader::require(in.count() < run_ && record.key().size() > Record::kPrefixBytes &&
                        is_time(Value::of_int(time)));
    // From here on its bytes are trusted.
    in.count();
    row.assign(sides_[side].reads.size(), Value());
    for (const size_t field : fields_[side]) row[field] = in.field();
    if (!state.has_row(sides_[side].input, row)) return;
    on_row(side, row);
    // The release that saved it may have ranked the sides otherwise.
    std::string key(record.key());
    key[Record::kPrefixBytes] = static_cast<char>(sides_[side].rank);
    // As of source 0 and run 0, it goes before the rows of its own source, whatever number that has now.
    if (state.saved_by().has_other_sources)
      key.insert(Record::kPrefixBytes + 1, sizeof(uint16_t) + sizeof run_, '\0');
    sorter_.add(key, record.payload());
    first_time_ = std::min(first_time_, time);
  });
}

}  // namespace storm
