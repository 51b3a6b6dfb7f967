#include "operators/kit/aggregation/percentiles.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "engine/tuple/bytes.h"
#include "engine/tuple/encoding.h"

namespace storm {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64);

constexpr double kBucketsToAnOctave = 128;

/// The greatest power of two that is at most its magnitude.
double octave_of(double number) {
  constexpr uint64_t kExponentBits = uint64_t{0x7FF} << 52;
  return std::bit_cast<double>(std::bit_cast<uint64_t>(number) & kExponentBits);
}

long double widened(const Value& number) {
  return number.is_int() ? static_cast<long double>(number.as_int()) : number.as_float() + 0.0;
}

int64_t nearest_rank(double percent, int64_t total) {
  // 99.9% of 1,000 is 999, though the floats say a little more.
  return std::clamp<int64_t>(
      static_cast<int64_t>(std::ceil(percent * static_cast<double>(total) / 100 - 1e-6)), 1, total);
}

Value narrowed(long double number) {
  const bool is_int = number >= -0x1p63 && number < 0x1p63 && std::trunc(number) == number;
  return is_int ? Value::of_int(static_cast<int64_t>(number)) : Value::of_float(static_cast<double>(number));
}

}  // namespace

inline Percentiles::Number Percentiles::floor_of(Number number) const {
  if (scale_ == 0) return number;
  const auto rounded = static_cast<double>(number);
  const double width = std::min(octave_of(rounded), scale_) / kBucketsToAnOctave;
  // Floats that lie further apart than a bucket is wide would blur the ints between them.
  if (std::abs(rounded) >= 0x1p53) return std::isinf(rounded) ? number : std::floor(number / width) * width;
  return width == 0 ? number : std::floor(rounded / width) * width;
}

void Percentiles::add(const Value& number) {
  constexpr size_t kFirstBuckets = 4;
  if (buckets_.empty()) buckets_.reserve(kFirstBuckets);
  const Number value = widened(number);
  const bool widens = buckets_.empty() || value > greatest_ || value < buckets_.front().least;
  if (buckets_.empty() || value > greatest_) greatest_ = value;
  const Number floor = floor_of(value);
  // A binary search with no branch to mispredict.
  const auto near_floor = static_cast<double>(floor);
  auto found = buckets_.begin();
  for (auto count = std::ssize(buckets_); count > 1; count -= count / 2)
    found += -static_cast<ptrdiff_t>(found[count / 2 - 1].near_least < near_floor) & count / 2;
  while (found != buckets_.end() && found->least < floor) ++found;
  if (found == buckets_.end() || floor_of(found->least) != floor) found = buckets_.insert(found, {value, 0});
  if (value < found->least) *found = {value, found->count};
  ++found->count;
  if (scale_ == 0 ? buckets_.size() > kMostExact : widens && scale_of_spread() > scale_) coarsen();
}

void Percentiles::merge(const Percentiles& other) {
  if (other.buckets_.empty()) return;
  greatest_ = buckets_.empty() ? other.greatest_ : std::max(greatest_, other.greatest_);
  const auto added = buckets_.insert(buckets_.end(), other.buckets_.begin(), other.buckets_.end());
  std::ranges::inplace_merge(buckets_, added, {}, &Bucket::least);
  if (scale_ == 0 && other.scale_ == 0) {
    coalesce();
    if (buckets_.size() <= kMostExact) return;
  }
  coarsen();
}

double Percentiles::scale_of_spread() const {
  const auto spread = static_cast<double>(greatest_ - buckets_.front().least);
  return std::max(octave_of(spread), std::numeric_limits<double>::min());
}

void Percentiles::coarsen() {
  scale_ = scale_of_spread();
  coalesce();
}

void Percentiles::coalesce() {
  size_t kept = 0;
  Number last_floor = 0;
  for (const Bucket bucket : buckets_) {
    const Number floor = floor_of(bucket.least);
    if (kept > 0 && floor == last_floor) {
      buckets_[kept - 1].count += bucket.count;
    } else {
      buckets_[kept++] = bucket;
    }
    last_floor = floor;
  }
  buckets_.resize(kept);
}

Value Percentiles::at(double percent) const {
  if (buckets_.empty()) return {};
  int64_t total = 0;
  for (const Bucket& bucket : buckets_) total += bucket.count;
  int64_t rank = nearest_rank(percent, total);

  if (rank >= total) return narrowed(greatest_);
  auto bucket = buckets_.begin();
  while ((rank -= bucket->count) > 0) ++bucket;
  return narrowed(bucket->least);
}

// Each bucket's least and count. Then, unless they are exact, null and the greatest.
void Percentiles::save(std::string& out) const {
  for (const Bucket& bucket : buckets_) {
    pack(out, narrowed(bucket.least));
    pack(out, Value::of_int(bucket.count));
  }
  if (scale_ == 0) return;
  pack(out, Value());
  pack(out, narrowed(greatest_));
}

Percentiles Percentiles::restore(std::string_view bytes) {
  // More than any run counts, and yet far from overflowing.
  constexpr int64_t kMostInABucket = int64_t{1} << 45;
  Percentiles restored;
  for (ByteReader in(bytes); !in.empty();) {
    const Value first = in.value();
    const Value second = in.value();
    const Value& number = first.is_null() ? second : first;
    ByteReader::require(number.is_number());
    if (std::isnan(number.as_number())) continue;
    ByteReader::require(restored.buckets_.empty() ? !first.is_null() : widened(number) >= restored.greatest_);
    restored.greatest_ = widened(number);
    if (first.is_null()) {
      restored.coarsen();
      continue;
    }
    ByteReader::require(second.is_int() && second.as_int() > 0 && second.as_int() < kMostInABucket);
    restored.buckets_.push_back({restored.greatest_, second.as_int()});
  }
  return restored;
}

void SlidingPercentiles::add(const Percentiles& pane, int64_t sign) {
  for (const Percentiles::Bucket& bucket : pane.buckets_) add(bucket.least, sign * bucket.count);
  if (pane.buckets_.empty() || pane.greatest_ == pane.buckets_.back().least) return;
  add(pane.buckets_.back().least, -sign);
  add(pane.greatest_, sign);
}

void SlidingPercentiles::add(Percentiles::Number number, int64_t count) {
  const bool was_empty = counts_.empty();
  const auto entry = counts_.try_emplace(number, 0).first;
  if (was_empty) cursor_ = entry;
  entry->second += count;
  total_ += count;
  if (number < cursor_->first) before_ += count;
  if (entry->second != 0) return;
  if (cursor_ == entry && entry == counts_.begin()) {
    ++cursor_;
  } else if (cursor_ == entry) {
    before_ -= (--cursor_)->second;
  }
  counts_.erase(entry);
}

Value SlidingPercentiles::at(double percent) const {
  if (counts_.empty()) return {};
  const int64_t rank = nearest_rank(percent, total_);
  while (before_ >= rank) before_ -= (--cursor_)->second;
  while (before_ + cursor_->second < rank) before_ += cursor_++->second;
  return narrowed(cursor_->first);
}

}  // namespace storm
