#include "operators/kit/kafka/partitions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm::kafka {
namespace {

std::string_view value_of(const rd_kafka_message_t& message) {
  return {static_cast<const char*>(message.payload), message.len};
}

std::string_view key_of(const rd_kafka_message_t& message) {
  return {static_cast<const char*>(message.key), message.key_len};
}

Value keep_key(const rd_kafka_message_t& message, KeyFormat format, TextStore& text) {
  if (message.key == nullptr) return {};
  if (format == KeyFormat::Text) return text.keep(key_of(message));
  const std::span bytes(static_cast<const unsigned char*>(message.key), message.key_len);
  return text.keep(fmt::format("{:02x}", fmt::join(bytes, "")));
}

/// How many messages at the front are sound, and follow each other in one partition before its end, all
/// unseen or none.
size_t run_length(Partitions::Messages messages, const Position& position, KeyFormat key_format) {
  const int32_t partition = messages.front()->partition;
  int64_t offset = messages.front()->offset;
  const int64_t end = offset < position.unseen ? std::min(position.unseen, position.end) : position.end;
  const auto breaks_run = [&](const rd_kafka_message_t* message) {
    return message->err != RD_KAFKA_RESP_ERR_NO_ERROR || message->partition != partition ||
           message->offset != offset++ || message->offset >= end || message->payload == nullptr ||
           !is_utf8(value_of(*message)) || (key_format == KeyFormat::Text && !is_utf8(key_of(*message)));
  };
  return static_cast<size_t>(std::ranges::find_if(messages, breaks_run) - messages.begin());
}

}  // namespace

Partitions::Partitions(Consumer& consumer, Share share, KeyFormat key_format,
                       std::vector<Position>& positions, Context& context, Source& source)
    : consumer_(consumer),
      share_(share),
      key_format_(key_format),
      positions_(positions),
      context_(context),
      source_(source) {
  source_.use_splits();
}

void Partitions::open_next(Extent extent) {
  const std::string name =
      fmt::format("{}/{}", consumer_.client().endpoint().topic, share_.partition_of(splits_.size()));
  const size_t split = source_.add_split(name, name);
  splits_.push_back({name});
  if (split == positions_.size()) positions_.push_back({extent.first});
  fetch(split, extent);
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
  if (!positions_[split].finished()) consumer_.start(share_.partition_of(split), positions_[split].next);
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
  consumer_.stop(share_.partition_of(split));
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
    const size_t split = share_.split_of(first.partition);
    size_t count = 1;
    if (first.err != RD_KAFKA_RESP_ERR_NO_ERROR) {
      note_error(split, first);
    } else if (first.offset >= positions_[split].end) {
      move_to(split, first.offset);
    } else if (const size_t sound = run_length(messages, positions_[split], key_format_); sound > 0) {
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
  TextStore& text = stream.text();
  const std::span<Value> values = rows.column(0);
  const std::span<Value> keys = rows.column(1);
  const std::span<Value> offsets = rows.column(3);
  for (size_t i = 0; i < run.size(); ++i) {
    values[i] = text.keep(without_byte_order_mark(value_of(*run[i])));
    keys[i] = keep_key(*run[i], key_format_, text);
    offsets[i] = Value::of_int(run[i]->offset);
  }
  std::ranges::fill(rows.column(2), Value::of_int(run.front()->partition));
  rows.number_from(take_records(split, run.front()->offset, run.size()));
  move_to(split, run.back()->offset + 1);
}

void Partitions::reject(size_t split, const rd_kafka_message_t& message) {
  const std::string_view value = value_of(message);
  BadRecord bad{take_records(split, message.offset, 1), std::string(value)};
  if (message.payload == nullptr) {
    bad.cause = "the message has no value";
  } else if (!is_utf8(value)) {
    bad.cause = "not valid utf-8: " + quote(value);
  } else {
    bad.cause = "the key is not valid utf-8: " + quote(key_of(message));
    bad.remedy = "set key-format: hex";
  }
  context_.reject(bad);
  move_to(split, message.offset + 1);
}

void Partitions::note_error(size_t split, const rd_kafka_message_t& error) {
  const Endpoint& endpoint = consumer_.client().endpoint();
  if (error.err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
    // The last offsets may be no messages, but the markers of transactions.
    move_to(split, error.offset);
  } else if (error.err == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET) {
    splits_[split].out_of_range = SurveyClock::now();
  } else if (error.err == RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT || error.err == RD_KAFKA_RESP_ERR_UNKNOWN) {
    context_.warn("fetch", fmt::format("trying again: {}", endpoint.shown(value_of(error))));
  } else if (!says_unknown(error.err)) {
    // The surveys tell a deleted topic from a broker's stale answer, after which the library goes on.
    // But it would pass over what it cannot decode, and try for ever to get what it may not.
    throw RunError(fmt::format("cannot read partition {} of the topic {}: {}", error.partition,
                               quote(endpoint.topic), endpoint.shown(value_of(error))));
  }
}

void Partitions::compare_with(const Survey& survey) {
  for (size_t split = 0; split < std::min(splits_.size(), survey.extents.size()); ++split) {
    if (positions_[split].finished()) continue;
    std::optional<SurveyClock::time_point>& out_of_range = splits_[split].out_of_range;
    const bool is_at_end = positions_[split].next >= survey.extents[split].end;
    if (out_of_range && *out_of_range <= survey.begun) {
      out_of_range.reset();
      consumer_.stop(share_.partition_of(split));
      fetch(split, survey.extents[split]);
    } else if (is_at_end && positions_[split].end == Position::kEndless) {
      source_.note_quiet(split, context_.now());
    } else if (is_at_end) {
      context_.note("transaction", fmt::format("waiting for the transaction that is open at {}:{}",
                                               splits_[split].name, survey.extents[split].end));
    }
  }
}

}  // namespace storm::kafka
