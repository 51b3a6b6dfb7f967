#include "engine/routing/key_groupings.h"

#include "engine/routing/storm_hash.h"

namespace storm {
namespace {

class FieldsGrouping final : public Grouping {
 public:
  FieldsGrouping(std::vector<size_t> fields, size_t tasks, std::vector<std::unique_ptr<KeyForm>> forms)
      : fields_(std::move(fields)), tasks_(static_cast<uint32_t>(tasks)), forms_(std::move(forms)) {
    forms_.resize(fields_.size());
  }

  void choose(const Rows& rows, Assignment& assignment) override {
    assignment.tasks.assign(rows.size(), 1);
    for (size_t i = 0; i < fields_.size(); ++i) {
      const std::span<const Value> values = rows.column(fields_[i]);
      mix_java_hashes(forms_[i] ? forms_[i]->of(values) : values, assignment.tasks);
    }
    floor_mod(assignment.tasks, tasks_);
  }

 private:
  std::vector<size_t> fields_;
  uint32_t tasks_;
  std::vector<std::unique_ptr<KeyForm>> forms_;
};

/// The sequence that java.util.Random specifies.
class JavaRandom {
 public:
  explicit JavaRandom(int64_t seed) : state_(static_cast<uint64_t>(seed) ^ kMultiplier) {}

  uint32_t below(uint32_t bound) {
    if (std::has_single_bit(bound)) return static_cast<uint32_t>(uint64_t{next()} * bound >> 31);
    uint32_t drawn = next();
    while (drawn - drawn % bound + (bound - 1) > INT32_MAX) drawn = next();
    return drawn % bound;
  }

 private:
  static constexpr uint64_t kMultiplier = 0x5DEECE66D;

  /// 31 bits.
  uint32_t next() {
    state_ = (state_ * kMultiplier + 11) & ((uint64_t{1} << 48) - 1);
    return static_cast<uint32_t>(state_ >> 17);
  }

  uint64_t state_;
};

class PartialKeyGrouping final : public Grouping {
 public:
  PartialKeyGrouping(std::vector<size_t> fields, size_t tasks) : fields_(std::move(fields)), sent_(tasks) {}

  void choose(const Rows& rows, Assignment& assignment) override {
    const auto tasks = static_cast<uint32_t>(sent_.size());
    for (size_t row = 0; row < rows.size(); ++row) {
      JavaRandom random(seed_of(rows, row));
      const uint32_t first = random.below(tasks);
      uint32_t second = random.below(tasks);
      if (second == first) second = (second + 1) % tasks;
      const uint32_t task = sent_[second] < sent_[first] ? second : first;
      ++sent_[task];
      assignment.tasks.push_back(task);
    }
  }

 private:
  /// Java's hash of the signed, big-endian bytes of the fields' hashes.
  int32_t seed_of(const Rows& rows, size_t row) const {
    uint32_t seed = 1;
    for (const size_t field : fields_) {
      const uint32_t hash = java_hash(rows.column(field)[row]);
      for (int shift = 24; shift >= 0; shift -= 8) {
        seed = 31 * seed + static_cast<uint32_t>(int32_t{static_cast<int8_t>(hash >> shift)});
      }
    }
    return static_cast<int32_t>(seed);
  }

  std::vector<size_t> fields_;
  std::vector<uint64_t> sent_;
};

class DirectGrouping final : public Grouping {
 public:
  explicit DirectGrouping(size_t tasks) : tasks_(static_cast<uint32_t>(tasks)) {}

  void choose(const Rows& rows, Assignment& assignment) override {
    for (const uint32_t receiver : rows.receivers()) assignment.tasks.push_back(receiver % tasks_);
  }

 private:
  uint32_t tasks_;
};

}  // namespace

std::unique_ptr<Grouping> fields_grouping(std::vector<size_t> fields, size_t tasks,
                                          std::vector<std::unique_ptr<KeyForm>> forms) {
  return std::make_unique<FieldsGrouping>(std::move(fields), tasks, std::move(forms));
}

std::unique_ptr<Grouping> partial_key_grouping(std::vector<size_t> fields, size_t tasks) {
  return std::make_unique<PartialKeyGrouping>(std::move(fields), tasks);
}

std::unique_ptr<Grouping> direct_grouping(size_t tasks) {
  return std::make_unique<DirectGrouping>(tasks);
}

}  // namespace storm
