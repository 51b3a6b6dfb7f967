#include "operators/kit/state/timers.h"

#include <algorithm>
#include <functional>

#include "operators/kit/sort/saved_records.h"
#include "operators/kit/state/key_bytes.h"

namespace storm {

void Timers::set(int64_t time, const Value& key) {
  Timer& timer = recent_.emplace_back(Timer{time});
  pack(timer.key, key);
  recent_bytes_ += sizeof timer + timer.key.size();
  std::ranges::push_heap(recent_, std::greater());
  if (recent_bytes_ > most_bytes_) sort_recent();
}

void Timers::sort_recent() {
  std::string key;
  for (const Timer& timer : recent_) {
    key.clear();
    append_big_endian(key, prefix_of_time(timer.time));
    sorter_.add(key += timer.key, "");
    sorted_time_ = std::min(sorted_time_, timer.time);
    sorted_ = nullptr;
  }
  recent_.clear();
  recent_bytes_ = 0;
}

Timers::Timer Timers::first_sorted() {
  if (sorted_ == nullptr) {
    sorter_.consolidate();
    sorted_ = &sorter_.sort();
  }
  return {sorted_time_, std::string(sorted_->front().key().substr(Record::kPrefixBytes))};
}

Timers::Timer Timers::take_first() {
  const int64_t time = first_time();
  Timer first = sorted_time_ == time ? first_sorted() : recent_.front();
  if (!recent_.empty() && recent_.front() < first) first = recent_.front();
  while (!recent_.empty() && recent_.front() == first) {
    recent_bytes_ -= sizeof first + first.key.size();
    std::ranges::pop_heap(recent_, std::greater());
    recent_.pop_back();
  }
  while (sorted_time_ == time && first_sorted() == first) {
    sorted_->pop();
    sorted_time_ = sorted_->empty() ? kAfterAllTime : time_of_prefix(sorted_->front_prefix());
  }
  return first;
}

void Timers::prepare_to_save() {
  sort_recent();
  sorter_.consolidate();
  sorted_ = nullptr;
}

void Timers::save(StateWriter& state) {
  sort_recent();
  sorter_.save(state);
}

void Timers::restore(StateReader& state, const std::function<bool(const Value&)>& is_key) {
  saved_records::read(state, [&](const Record& record) {
    ByteReader::require(record.key().size() > Record::kPrefixBytes);
    const int64_t time = time_of_prefix(record.prefix());
    const Value key = ByteReader(record.key().substr(Record::kPrefixBytes)).value();
    ByteReader::require(is_time(Value::of_int(time / 3 * 2)) && is_key(key));
    set(time, key);
  });
}

}  // namespace storm
