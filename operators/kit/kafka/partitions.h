#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/api/context.h"
#include "engine/api/output.h"
#include "operators/kit/kafka/bookmark.h"
#include "operators/kit/kafka/message_fields.h"
#include "operators/kit/kafka/metadata_poller.h"

namespace storm::kafka {

/// Reads a task's partitions side by side, each as a split of its source, and turns their messages into rows.
class Partitions {
 public:
  using Messages = MessageFields::Messages;

  /// It moves the positions, which are by split, and adds to them.
  Partitions(Consumer& consumer, const MessageFields& fields, std::vector<Position>& positions,
             Context& context, Source& source);

  /// Begins it as the next split: at its position if it has one, else at its first message.
  void open(const TopicPartition& partition, Extent extent);
  bool is_open(const TopicPartition& partition) const;
  bool finished() const;

  /// Gives the bytes that they held.
  size_t emit(Messages messages, Emitter& stream);
  /// Notes which splits have nothing to give, and goes on with those whose position was out of range.
  void compare_with(const Survey& survey);

 private:
  struct Split {
    /// `topic/partition`.
    std::string name;
    /// When the broker said that it does not have the position. The next survey tells why.
    std::optional<SurveyClock::time_point> out_of_range;
  };

  size_t run_length(Messages messages, const Position& position) const;
  void fetch(size_t split, Extent extent);
  void report_deleted(size_t split, int64_t first, int64_t end);
  void move_to(size_t split, int64_t next);
  Origin take_records(size_t split, int64_t offset, size_t count);
  void emit_rows(size_t split, Messages run, Emitter& stream);
  void reject(size_t split, const rd_kafka_message_t& message);
  void note_error(size_t split, const rd_kafka_message_t& error);

  Consumer& consumer_;
  const MessageFields& fields_;
  std::vector<Position>& positions_;
  Context& context_;
  Source& source_;
  std::vector<Split> splits_;
  /// Their numbers, by what a message tells of its partition.
  std::map<std::pair<const rd_kafka_topic_t*, int32_t>, size_t> numbers_;
};

}  // namespace storm::kafka
