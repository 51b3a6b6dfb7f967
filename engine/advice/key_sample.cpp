#include "engine/advice/key_sample.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "engine/base/text.h"
#include "engine/routing/storm_hash.h"

namespace storm {
namespace {

constexpr size_t kLongestText = 256;
constexpr size_t kMostHeavyKeys = 4096;
/// Fewer hits say nothing of a key's share.
constexpr size_t kLeastHits = 4;
/// 2^64 over the golden ratio.
constexpr uint64_t kGolden = 0x9E3779B97F4A7C15;

KeyPart part_of(const Value& value) {
  std::string room;
  const Value key = as_key(value, room);
  KeyPart part{java_hash(key), key.kind()};
  part.text = to_text(key);
  if (part.text.size() > kLongestText) part.text = repair_utf8(part.text.substr(0, kLongestText)) + "…";
  return part;
}

}  // namespace

void KeySample::add(const Rows& rows) {
  size_t row = 0;
  while (to_skip_ < rows.size() - row) {
    row += std::exchange(to_skip_, 0);
    keep(rows, row++);
  }
  to_skip_ -= rows.size() - row;
}

void KeySample::keep(const Rows& rows, size_t row) {
  Key& key = keys_.size() < kSize ? keys_.emplace_back(fields_.size()) : keys_[random_() % kSize];
  for (size_t i = 0; i < key.size(); ++i) key[i] = part_of(rows.column(fields_[i])[row]);
  if (keys_.size() < kSize) return;
  threshold_ *= std::pow(uniform(), 1.0 / kSize);
  to_skip_ = static_cast<uint64_t>(std::log(uniform()) / std::log1p(-threshold_));
}

double KeySample::uniform() {
  return (static_cast<double>(random_() >> 12) + 0.5) * 0x1p-52;
}

KeyShares KeySample::shares() const {
  std::map<Key, size_t> hits;
  for (const Key& key : keys_) ++hits[key];
  KeyShares shares;
  for (const auto& [key, count] : hits) {
    if (count >= kLeastHits)
      shares.heavy.push_back({key, static_cast<double>(count) / static_cast<double>(keys_.size())});
  }
  std::ranges::stable_sort(shares.heavy, std::greater(), &KeyShare::share);
  shares.heavy.resize(std::min(shares.heavy.size(), kMostHeavyKeys));
  for (const KeyShare& heavy : shares.heavy) shares.rest = std::max(0.0, shares.rest - heavy.share);
  return shares;
}

KeyDealer::KeyDealer(const KeyShares& keys, size_t width) : width_(width) {
  double sum = 0;
  for (const KeyShare& heavy : keys.heavy) {
    cumulative_.push_back(sum += heavy.share);
    for (const KeyPart& part : heavy.key) hashes_.push_back(part.hash);
  }
}

void KeyDealer::deal(uint64_t number, std::span<Value> row) const {
  const size_t key = pick_evenly(cumulative_, number);
  const auto rare = static_cast<uint32_t>(number * number * kGolden >> 32);
  for (size_t i = 0; i < width_; ++i)
    row[i] = Value::of_int(key < cumulative_.size() ? hashes_[key * width_ + i] : rare);
}

size_t pick_evenly(std::span<const double> cumulative, uint64_t number) {
  const double point = static_cast<double>(number * kGolden >> 11) * 0x1p-53;
  return static_cast<size_t>(std::ranges::upper_bound(cumulative, point) - cumulative.begin());
}

}  // namespace storm
