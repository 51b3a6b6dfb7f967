#include "operators/kit/kafka/partitions.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "operators/kit/kafka/landmarks.h"

namespace storm::kafka {

Partitions::Partitions(Consumer& consumer, const MessageFields& fields, std::vector<Position>& positions,
                       Context& context, Source& source)
    : consumer_(consumer), fields_(fields), positions_(positions), context_(context), source_(source) {
  source_.use_splits();
}

void Partitions::open(const TopicPartition& partition, Extent extent) {
  const std::string name = partition.name();
  const size_t split = source_.add_split(name, name);
  splits_.push_back({name});
  numbers_[{consumer_.client().topic(partition.topic), partition.partition}] = split;
  if (split == positions_.size()) positions_.push_back({partition, extent.first});
  fetch(split, extent);
}

bool Partitions::is_open(const TopicPartition& partition) const {
  return numbers_.contains({consumer_.client().topic(partition.topic), partition.partition});
}

/// How many messages at the front are sound, and follow each other in one partition before its end, all
/// unseen or none.
size_t Partitions::run_length(Messages messages, const Position& position) const {
  const rd_kafka_message_t& first = *messages.front();
  int64_t offset = first.offset;
  const int64_t end = offset < position.unseen ? std::min(position.unseen, position.end) : position.end;
  const auto breaks_run = [&](const rd_kafka_message_t* message) {
    return message->err != RD_KAFKA_RESP_ERR_NO_ERROR || message->partition != first.partition ||
           message->rkt != first.rkt || message->offset != offset++ || message->offset >= end ||
           !fields_.is_sound(*message);
  };
  return static_cast<size_t>(std::ranges::find_if(messages, breaks_run) - messages.begin());
}

bool Partitions::finished() const {
  return std::ranges::all_of(positions_, &Position::finished);
}

void Partitions::fetch(size_t split, Extent extent) {
  const Position position = positions_[split];
  if (position.next > extent.end) {
    throw RunError(fmt::format(
        "{}: it was read up to offset {} but now ends at {}, so the topic was made anew or lost messages; to "
        "read it from the start, use another {}",
        splits_[split].name, position.next, extent.end,
        context_.settings().saves_state ? "--state folder and group" : "group"));
  }
  if (const int64_t kept = std::min(extent.first, position.end); position.next < kept)
    report_deleted(split, position.next, kept);
  move_to(split, extent.first);
  if (!positions_[split].finished()) consumer_.start(position.where, positions_[split].next);
}

void Partitions::report_deleted(size_t split, int64_t first, int64_t end) {
  context_.reject({take_records(split, first, 1), "",
                   fmt::format("offsets {} to {} were deleted before they were read", first, end - 1)});
  // Of the bad records that are skipped only the first is shown, but each such loss must be.
  context_.log(fmt::format("{} goes on at offset {}, past {}", splits_[split].name, end,
                           count_of(static_cast<size_t>(end - first), "deleted offset")));
}

void Partitions::move_to(size_t split, int64_t next) {
  Position& position = positions_[split];
  position.next = std::max(position.next, std::min(next, position.end));
  if (!position.finished()) return;
  consumer_.stop(position.where);
  source_.end_split(split);
}

Origin Partitions::take_records(size_t split, int64_t offset, size_t count) {
  source_.continue_split(split, splits_[split].name, static_cast<uint64_t>(offset));
  const Origin first = source_.take(count);
  return offset >= positions_[split].unseen ? first.unseen() : first;
}

size_t Partitions::emit(Messages messages, Emitter& stream) {
  const size_t before = stream.text().bytes();
  while (!messages.empty()) {
    const rd_kafka_message_t& first = *messages.front();
    const auto number = numbers_.find({first.rkt, first.partition});
    if (number == numbers_.end())
      throw RunError("cannot read from Kafka: " +
                     consumer_.client().endpoint().shown(value_of(first).value_or("")));
    const size_t split = number->second;
    size_t count = 1;
    if (first.err != RD_KAFKA_RESP_ERR_NO_ERROR) {
      note_error(split, first);
    } else if (first.offset >= positions_[split].end) {
      move_to(split, first.offset);
    } else if (const size_t sound = run_length(messages, positions_[split]); sound > 0) {
      count = sound;
      emit_rows(split, messages.first(count), stream);
    } else {
      reject(split, first);
    }
    messages = messages.subspan(count);
  }
  return stream.text().bytes() - before;
}

void Partitions::emit_rows(size_t split, Messages run, Emitter& stream) {
  const NewRows rows = stream.extend(run.size());
  fields_.fill(rows, run, positions_[split].where.topic, stream.text());
  rows.number_from(take_records(split, run.front()->offset, run.size()));
  positions_[split].landmark = landmark_of(*run.back());
  move_to(split, run.back()->offset + 1);
}

void Partitions::reject(size_t split, const rd_kafka_message_t& message) {
  BadRecord bad = fields_.objection_to(message);
  bad.origin = take_records(split, message.offset, 1);
  context_.reject(bad);
  move_to(split, message.offset + 1);
}

void Partitions::note_error(size_t split, const rd_kafka_message_t& error) {
  const auto words = [&] { return consumer_.client().endpoint().shown(value_of(error).value_or("")); };
  if (error.err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
    // The last offsets may be no messages, but the markers of transactions.
    move_to(split, error.offset);
  } else if (error.err == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET) {
    splits_[split].out_of_range = SurveyClock::now();
  } else if (error.err == RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT || error.err == RD_KAFKA_RESP_ERR_UNKNOWN) {
    context_.warn("fetch", fmt::format("trying again: {}", words()));
  } else if (!says_unknown(error.err)) {
    // The surveys tell a deleted topic from a broker's stale answer, after which the library goes on.
    // But it would pass over what it cannot decode, and try for ever to get what it may not.
    throw RunError(fmt::format("cannot read partition {} of the topic {}: {}", error.partition,
                               quote(positions_[split].where.topic), words()));
  }
}

void Partitions::compare_with(const Survey& survey) {
  if (survey.trouble) return;
  for (size_t split = 0; split < splits_.size(); ++split) {
    if (positions_[split].finished()) continue;
    const Extent extent = survey.extents.at(positions_[split].where);
    std::optional<SurveyClock::time_point>& out_of_range = splits_[split].out_of_range;
    const bool is_at_end = positions_[split].next >= extent.end;
    if (out_of_range && *out_of_range <= survey.begun) {
      out_of_range.reset();
      consumer_.stop(positions_[split].where);
      fetch(split, extent);
    } else if (is_at_end && positions_[split].end == Position::kEndless) {
      source_.note_quiet(split, context_.now());
    } else if (is_at_end) {
      context_.note("transaction", fmt::format("waiting for the transaction that is open at {}:{}",
                                               splits_[split].name, extent.end));
    }
  }
}

}  // namespace storm::kafka
