#pragma once

#include <random>
#include <string>
#include <vector>

#include "engine/api/rows.h"

namespace storm {

/// One field of a key, kept beyond the life of its batch.
struct KeyPart {
  /// Java's, of the whole value.
  uint32_t hash = 0;
  Kind kind = Kind::Null;
  /// As it is printed, and cut if it is very long.
  std::string text;

  auto operator<=>(const KeyPart&) const = default;
};

using Key = std::vector<KeyPart>;

struct KeyShare {
  Key key;
  double share = 0;
};

/// How the tuples of a stream divide among its keys.
struct KeyShares {
  /// The largest first.
  std::vector<KeyShare> heavy;
  /// The share of the keys that are too rare to tell apart.
  double rest = 1;
};

/// A uniform sample, of bounded size, of the keys in a stream. Once it is full it skips ever more rows
/// without looking at them (Li's algorithm L), so a long stream costs next to nothing.
class KeySample {
 public:
  static constexpr size_t kSize = 65'536;

  explicit KeySample(std::vector<size_t> fields) : fields_(std::move(fields)) {}

  void add(const Rows& rows);
  KeyShares shares() const;

 private:
  void keep(const Rows& rows, size_t row);
  /// Neither 0 nor 1.
  double uniform();

  std::vector<size_t> fields_;
  std::vector<Key> keys_;
  uint64_t to_skip_ = 0;
  double threshold_ = 1;
  std::mt19937_64 random_;
};

/// Deals out keys in proportion to their shares, more evenly than chance would.
class KeyDealer {
 public:
  KeyDealer(const KeyShares& keys, size_t width);

  /// Sets `row` to ints that Storm hashes as it does the key with this number in the deal.
  void deal(uint64_t number, std::span<Value> row) const;
  size_t width() const { return width_; }

 private:
  size_t width_;
  std::vector<double> cumulative_;
  std::vector<uint32_t> hashes_;
};

/// A position in ascending cumulative shares, or their size for what they leave of 1. Consecutive numbers
/// give each position its share.
size_t pick_evenly(std::span<const double> cumulative, uint64_t number);

}  // namespace storm
