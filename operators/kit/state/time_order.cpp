#include "operators/kit/state/time_order.h"

#include <algorithm>

#include "operators/kit/sort/saved_records.h"
#include "operators/kit/state/key_bytes.h"

namespace storm {
namespace {

constexpr size_t kChunkRows = 1024;
constexpr size_t kChunkBytes = 256 * kKiB;

}  // namespace

std::vector<Side> Side::of_inputs(const Planning& planning) {
  std::vector<Side> sides;
  for (size_t i = 0; i < planning.inputs().size(); ++i) {
    const Input& input = planning.inputs()[i];
    if (!input.signals) sides.push_back({i, std::vector(input.schema.size(), true)});
  }
  return sides;
}

// The key is the time, the rank, and the source, run and position or else the values. The payload is the
// side, the run, the origin and the values.
void TimeOrder::add(const Rows& rows, size_t row, size_t side, int64_t time) {
  const std::vector<bool>& reads = sides_[side].reads;
  const Origin origin = context_.lasting(rows.origin(row));
  key_.clear();
  append_big_endian(key_, prefix_of_time(time));
  key_ += static_cast<char>(sides_[side].rank);
  append_big_endian(key_, origin.known() ? origin.source() : UINT16_MAX, sizeof(uint16_t));
  if (origin.known()) {
    append_big_endian(key_, run_, sizeof run_);
    append_big_endian(key_, origin.position(), 6);
  }
  payload_.clear();
  for (const uint64_t number : {uint64_t{side}, uint64_t{run_}, origin.bits()})
    pack_unsigned(payload_, number);
  for (size_t field = 0; field < reads.size(); ++field) {
    if (!reads[field]) continue;
    pack(payload_, rows.column(field)[row]);
    if (!origin.known()) append_sort_key(key_, rows.column(field)[row]);
  }
  pack_unsigned(key_, side + 1);
  sorter_.add(key_, payload_);
  sorted_ = nullptr;
  first_time_ = std::min(first_time_, time);
}

uint32_t TimeOrder::read(const Record& record, std::span<const std::shared_ptr<Batch>> batches) const {
  ByteReader in(record.payload());
  const size_t side = in.index(sides_.size());
  const bool is_of_this_run = in.count() == run_;
  const Origin origin = Origin::of_bits(in.count());
  Batch& batch = *batches[side];
  batch.origins.push_back((is_of_this_run ? origin : Origin()).at(time_of_prefix(record.prefix())));
  const std::vector<bool>& reads = sides_[side].reads;
  batch.columns.resize(reads.size());
  for (size_t field = 0; field < reads.size(); ++field) {
    const Value value = !reads[field] ? Value() : is_of_this_run ? in.value() : in.field();
    batch.columns[field].push_back(batch.text->keep(value));
  }
  ++batch.size;
  return static_cast<uint32_t>(side);
}

TimeOrder::Chunk TimeOrder::take_before(int64_t time) {
  if (sorted_ == nullptr) {
    sorter_.consolidate();
    sorted_ = &sorter_.sort();
  }
  const auto batches = collect(sides_, [](const Side& /*side*/) { return std::make_shared<Batch>(); });
  Chunk chunk;
  for (size_t bytes = 0; first_time_ < time && chunk.order.size() < kChunkRows && bytes < kChunkBytes;) {
    bytes += sorted_->front().payload().size();
    chunk.order.push_back(read(sorted_->front(), batches));
    sorted_->pop();
    first_time_ = sorted_->empty() ? kAfterAllTime : time_of_prefix(sorted_->front_prefix());
  }
  chunk.sides =
      collect(batches, [](const std::shared_ptr<Batch>& batch) { return Slice{batch, 0, batch->size}; });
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

void TimeOrder::restore(StateReader& state) {
  run_ = static_cast<uint32_t>(state.index(UINT32_MAX - 1) + 1);
  saved_records::read(state, [&](const Record& record) {
    ByteReader in(record.payload());
    const int64_t time = time_of_prefix(record.prefix());
    ByteReader::require(in.count() < sides_.size() && in.count() < run_ &&
                        record.key().size() > Record::kPrefixBytes && is_time(Value::of_int(time)));
    sorter_.add(record.key(), record.payload());
    first_time_ = std::min(first_time_, time);
  });
}

}  // namespace storm
