#pragma once

#include <memory>
#include <vector>

#include "engine/api/context.h"
#include "engine/api/planning.h"
#include "engine/api/window.h"
#include "operators/kit/sort/record_sorter.h"

namespace storm {

/// One way in which a bolt takes the rows of an input. A join of a stream with itself has two.
struct Side {
  size_t input = 0;
  /// By field: whether the bolt reads it.
  std::vector<bool> reads;
  /// Of equal times, rows with a lesser one go first.
  uint8_t rank = 0;
  /// The bolt's results keep the windows of its rows, which so stay open while it holds them.
  bool keeps_windows = false;

  /// One for each input but `signals`, reading all.
  static std::vector<Side> of_inputs(const Planning& planning);
};

/// Holds rows, in bounded memory, and gives them in order of time. Ties go by their sources' order, or for
/// rows that stem from no record by their values.
class TimeOrder {
 public:
  /// Rows of the sides, and the order in which to take them. Their origins have their times.
  struct Chunk {
    std::vector<Slice> sides;
    /// The side of each row, which is the next of that side.
    std::vector<uint32_t> order;
  };

  TimeOrder(std::span<const Side> sides, size_t memory, SpillStore& store, Context& context);

  /// Those that have a time.
  void add(const Rows& rows, size_t side, std::span<const std::optional<int64_t>> times);
  /// After all time if there is none.
  int64_t first_time() const { return first_time_; }
  /// Some of the first, which is before this time, and of those that follow it.
  Chunk take_before(int64_t time);
  uint64_t take_spilled() { return std::exchange(memory_.spilled_records, 0); }

  void prepare_to_save();
  void save(StateWriter& state);
  /// `on_row` is shown the side and the fields of each row that it takes.
  void restore(StateReader& state, const std::function<void(size_t, std::span<const Value>)>& on_row);

 private:
  /// Of `columns_`.
  void add_row(size_t row, size_t side, int64_t time, Origin origin);
  /// Gives its side.
  uint32_t read(const Record& record, std::span<const std::shared_ptr<Batch>> batches) const;

  std::span<const Side> sides_;
  /// By side: the fields that it reads.
  std::vector<std::vector<size_t>> fields_;
  Context& context_;
  SortMemory memory_;
  RecordSorter sorter_;
  /// Null if the sorter has changed since.
  RunMerger* sorted_ = nullptr;
  int64_t first_time_ = kAfterAllTime;
  /// How often it has been restored. Each run numbers its records anew.
  uint32_t run_ = 0;
  /// Those that are read of the rows being added.
  std::vector<const Value*> columns_;
  std::string key_end_;
};

}  // namespace storm
