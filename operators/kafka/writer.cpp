#include <fmt/core.h>

#include <optional>
#include <utility>

#include "engine/api/registry.h"
#include "engine/data/text.h"
#include "operators/io/row_format.h"
#include "operators/kafka/client.h"

namespace storm::kafka {
namespace {

struct WriterConfig {
  Endpoint endpoint;
  std::optional<FieldRef> key;
  /// By input.
  std::vector<RowFormat> formats;
  bool dry_run = false;
};

Properties producer_defaults() {
  return {// Retries then neither repeat nor reorder messages.
          {"enable.idempotence", "true"},
          // A key goes to the partition that Java's producers give it.
          {"partitioner", "murmur2_random"},
          {"queue.buffering.max.kbytes", "16384"}};
}

class Writer final : public Bolt {
 public:
  Writer(const WriterConfig& config, Context& context) : config_(config), context_(context) {
    if (context.is_simulated() && !config.dry_run)
      context.note("simulated", fmt::format("a simulation writes nothing to the topic {}", topic()));
    if (config.dry_run || context.is_simulated()) return;
    client_.emplace(RD_KAFKA_PRODUCER, config.endpoint, producer_defaults(), Properties());
    client_->watch(client_->main_queue());
    client_->reach_topic();
  }

  Work process(Rows rows, Output& /*out*/) override {
    for (size_t row = 0; (row = send_from(rows, row)) < rows.size();) co_await until_fewer_than(undelivered_);
  }

  Work flush(Output& /*out*/) override { return until_fewer_than(1); }
  Work finish(Output& /*out*/) override { return until_fewer_than(1); }
  bool holds_rows() const override { return undelivered_ > 0; }

  std::optional<Instant> alarm() const override {
    return undelivered_ > 0 && !stalled_ ? std::optional(heard_at_ + kPatience) : std::nullopt;
  }
  std::optional<int> awaited() const override {
    return client_ ? std::optional(client_->arrival().fd()) : std::nullopt;
  }
  Work wake(Output& /*out*/) override {
    take_reports();
    return {};
  }

 private:
  /// Gives the first row for which the library has no room.
  size_t send_from(const Rows& rows, size_t row) {
    columns_.clear();
    for (size_t i = 0; i < rows.width(); ++i) columns_.push_back(rows.column(i).data());
    if (undelivered_ == 0) heard_at_ = context_.now();
    for (; row < rows.size(); ++row) {
      json_.clear();
      config_.formats[rows.input()].append(json_, columns_, row);
      json_.pop_back();
      if (!client_) continue;
      const rd_kafka_resp_err_t code = send(config_.key ? rows.column(*config_.key)[row] : Value());
      if (code == RD_KAFKA_RESP_ERR_NO_ERROR) {
        ++undelivered_;
      } else if (code == RD_KAFKA_RESP_ERR__QUEUE_FULL && undelivered_ > 0) {
        break;
      } else if (code == RD_KAFKA_RESP_ERR__QUEUE_FULL) {
        reject_as_large(rows.origin(row), "queue.buffering.max.kbytes");
      } else if (code == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE) {
        reject_as_large(rows.origin(row), "message.max.bytes");
      } else {
        take_reports();
        fail(rd().err2str(code));
      }
    }
    return row;
  }

  rd_kafka_resp_err_t send(const Value& key) {
    key_.clear();
    append_text(key_, key);
    const int result =
        rd().produce(client_->topic(), RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY, json_.data(), json_.size(),
                     key.is_null() ? nullptr : key_.data(), key_.size(), nullptr);
    return result == 0 ? RD_KAFKA_RESP_ERR_NO_ERROR : rd().last_error();
  }

  void reject_as_large(Origin origin, std::string_view limit) {
    context_.reject({origin, json_,
                     fmt::format("a message of {} bytes is too large", json_.size() + key_.size()),
                     fmt::format("raise the property {}", limit)});
  }

  /// Waits until fewer messages than this are undelivered.
  Work until_fewer_than(uint64_t count) {
    while (undelivered_ >= count) {
      take_reports();
      if (undelivered_ < count) break;
      const Pause pause{Pause::Reason::Blocked, alarm(), awaited()};
      co_await pause;
    }
  }

  void take_reports() {
    client_->arrival().lower();
    const Client::News news = client_->take_news();
    undelivered_ -= news.delivered;
    if (news.fatal) fail(client_->take_cause("the producer has failed"));
    if (news.undelivered == RD_KAFKA_RESP_ERR__MSG_TIMED_OUT)
      fail("the time of the property message.timeout.ms has run out");
    if (news.undelivered != RD_KAFKA_RESP_ERR_NO_ERROR) fail(rd().err2str(news.undelivered));
    if (news.delivered > 0) {
      heard_at_ = context_.now();
      if (std::exchange(stalled_, false)) context_.log(fmt::format("the topic {} is back", topic()));
    } else if (alarm().value_or(Instant::max()) <= context_.now()) {
      stalled_ = true;
      context_.log(fmt::format("waiting for the topic {}: {}", topic(), client_->take_cause("no answer")));
    }
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw RunError(fmt::format("{} cannot deliver its rows to the topic {}: {}",
                               quote(context_.component_id()), topic(), cause));
  }

  std::string topic() const { return quote(config_.endpoint.topic); }

  const WriterConfig& config_;
  Context& context_;
  /// Absent in a dry run and in a simulation.
  std::optional<Client> client_;
  uint64_t undelivered_ = 0;
  /// Since when those have had no report; and whether the user has been told of that.
  Instant heard_at_{};
  bool stalled_ = false;
  std::vector<const Value*> columns_;
  std::string json_;
  std::string key_;
};

Blueprint plan_writer(const Planning& planning) {
  const Options& options = planning.options();
  WriterConfig config{.endpoint = plan_endpoint(planning), .dry_run = options.flag("dry-run")};
  if (options.has("key")) config.key = planning.field(options.node("key"));
  for (const Input& input : planning.inputs()) {
    std::vector<PrintedField> fields;
    fields.reserve(input.schema.size());
    for (const Field& field : input.schema.fields) fields.push_back({field});
    config.formats.emplace_back(Format::Json, std::move(fields), false);
  }
  return {.make_bolt = tasks_of<Writer>(std::move(config)), .rejects = true};
}

}  // namespace
}  // namespace storm::kafka

namespace storm {

OperatorSpec kafka_writer_operator() {
  return {.name = "kafka-writer",
          .role = Role::Sink,
          .summary = "Writes each tuple to a Kafka topic, as a JSON object.",
          .options = kafka::endpoint_options(
              {{.name = "key",
                .type = OptionType::Field,
                .help = "The field whose text is the message's key, which picks its partition.",
                .may_change = true},
               {.name = "dry-run",
                .type = OptionType::Flag,
                .help = "Make the messages, but connect to no broker and drop them.",
                .fallback = "false",
                .may_change = true}}),
          .example = R"(spouts:
  - {id: load, type: generator, options: {count: 1000}}
bolts:
  - id: write
    type: kafka-writer
    options: {brokers: "localhost:9092", topic: events, key: key}
streams:
  - {from: load, to: write}
)",
          .plan = kafka::plan_writer};
}

}  // namespace storm
