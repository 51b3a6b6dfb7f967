#include "operators/kit/sort/range_merger.h"

#include <tuple>

#include "operators/kit/sort/radix_sort.h"

namespace storm {
namespace {

constexpr size_t kMarksToARange = 512 * kKiB / RecordList::kBytesToAMark;

}  // namespace

RangeMerger::RangeMerger(std::vector<std::unique_ptr<SortedRun>> runs, Helpers helpers)
    : runs_(std::move(runs)),
      starts_(runs_.size()),
      current_(std::make_unique<SortedRun>(runs_.front()->records->store())),
      sorted_(std::move(helpers)) {
  std::vector<Place> marks;
  for (size_t run = 0; run < runs_.size(); ++run) {
    const RecordList& records = *runs_[run]->records;
    marks.push_back({run, 0});
    for (const size_t offset : records.marks()) {
      if (offset < records.held_bytes()) marks.push_back({run, offset});
    }
  }
  Buffer<Value> keys;
  for (const Place mark : marks) keys.push_back(Value::of_text(record_at(mark).key()));
  for (const uint32_t index : RadixSort().order_of(keys)) marks_.push_back(marks[index]);
  current_->records = take_range();
  merged_ = RunMerger({&current_, 1}, false, [this] { return take_range(); });
}

RangeMerger::Range RangeMerger::next_range() {
  Range range{.starts = starts_};
  if (passed_ > 0) range.from = marks_[passed_];
  const size_t end = std::min(passed_ + kMarksToARange, marks_.size());
  for (; passed_ < end; ++passed_) starts_[marks_[passed_].run] = marks_[passed_].offset;
  if (end < marks_.size()) range.to = marks_[end];
  return range;
}

std::shared_ptr<RecordList> RangeMerger::sort(const Range& range) const {
  thread_local PaddedBytes gathered;
  thread_local RadixSort radix;
  gathered.clear();
  size_t count = 0;
  for (size_t run = 0; run < runs_.size(); ++run) {
    const std::string_view bytes = runs_[run]->records->held();
    const char* at = bytes.begin() + range.starts[run];
    const auto pass_before = [&](const std::optional<Place>& bound) {
      const Record limit = bound ? record_at(*bound) : Record();
      const uint64_t prefix = bound ? limit.prefix() : UINT64_MAX;
      size_t passed = 0;
      for (; at < bytes.end(); ++passed) {
        const Record record(at);
        if (bound && record.prefix() >= prefix &&
            std::tuple(record.key(), run, static_cast<size_t>(at - bytes.begin())) >=
                std::tuple(limit.key(), bound->run, bound->offset))
          break;
        at = record.end();
      }
      return passed;
    };
    if (range.from) pass_before(range.from);
    const char* first = at;
    count += pass_before(range.to);
    gathered.append({first, at});
  }
  auto sorted = std::make_shared<RecordList>(runs_.front()->records->store());
  sorted->reserve(gathered.size());
  radix.sort(gathered, count, *sorted);
  // One huge record must not keep its room for good.
  if (gathered.size() > 4 * kMarksToARange * RecordList::kBytesToAMark) gathered = {};
  return sorted;
}

std::shared_ptr<RecordList> RangeMerger::take_range() {
  while (passed_ < marks_.size() && !sorted_.is_full())
    sorted_.add([this, range = next_range()] { return sort(range); });
  if (!sorted_.empty()) return sorted_.take();
  runs_.clear();
  return nullptr;
}

}  // namespace storm
