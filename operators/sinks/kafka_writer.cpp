#include <fmt/core.h>

#include <memory>
#include <optional>
#include <utility>

#include "engine/api/registry.h"
#include "engine/base/text.h"
#include "operators/kit/formats/row_format.h"
#include "operators/kit/formats/whole_records.h"
#include "operators/kit/kafka/producer.h"

namespace storm::kafka {
namespace {

struct WriterConfig {
  Endpoint endpoint;
  std::optional<FieldRef> key;
  /// By input.
  std::vector<RowFormat> formats;
  std::vector<Schema> schemas;
  bool dry_run = false;
};

class Writer final : public Bolt {
 public:
  Writer(const WriterConfig& config, Context& context)
      : config_(config), context_(context), records_(config.schemas.size()) {
    for (size_t i = 0; i < records_.size(); ++i) {
      if (config.schemas[i].is_open())
        records_[i].emplace(config.schemas[i].fields, WholeRecords::Decoded::AsRead);
    }
    if (context.clock().is_virtual() && !config.dry_run) {
      context.note("simulated",
                   fmt::format("a simulation writes nothing to the topic {}", quote(config.endpoint.topic)));
    }
    if (!config.dry_run && !context.clock().is_virtual())
      producer_ = std::make_unique<Producer>(config.endpoint, context);
  }

  Coroutine process(Rows rows, Output& /*out*/) override {
    for (size_t row = 0; (row = send_from(rows, row)) < rows.size();)
      co_await until_fewer_than(undelivered());
  }

  Coroutine flush(Output& /*out*/) override { return until_fewer_than(1); }
  Coroutine finish(Output& /*out*/) override { return until_fewer_than(1); }
  bool holds_rows() const override { return undelivered() > 0; }

  std::optional<Instant> alarm() const override { return producer_ ? producer_->alarm() : std::nullopt; }
  std::optional<int> awaited() const override {
    return producer_ ? std::optional(producer_->fd()) : std::nullopt;
  }
  Coroutine wake(Output& /*out*/) override {
    producer_->take_reports();
    return {};
  }

 private:
  uint64_t undelivered() const { return producer_ ? producer_->undelivered() : 0; }

  /// Gives the first row for which the producer has no room.
  size_t send_from(const Rows& rows, size_t row) {
    rows.point_at_columns(columns_);
    for (; row < rows.size(); ++row) {
      json_.clear();
      if (std::optional<WholeRecords>& records = records_[rows.input()]) {
        records->append_json(json_, columns_, row);
      } else {
        config_.formats[rows.input()].append(json_, columns_, row);
        json_.pop_back();
      }
      if (!producer_) continue;
      const Value key = config_.key ? rows.column(*config_.key)[row] : Value();
      key_.clear();
      append_text(key_, key);
      const Producer::Outcome outcome =
          producer_->send(key.is_null() ? std::nullopt : std::optional<std::string_view>(key_), json_);
      if (outcome == Producer::Outcome::NoRoom) break;
      if (outcome != Producer::Outcome::Taken) reject_as_large(rows.origin(row), outcome);
    }
    return row;
  }

  void reject_as_large(Origin origin, Producer::Outcome outcome) {
    std::string remedy = "raise the topic's max.message.bytes";
    if (outcome == Producer::Outcome::TooLargeForQueue)
      remedy = "raise the property queue.buffering.max.kbytes";
    if (outcome == Producer::Outcome::TooLargeForClient) remedy = "raise the property message.max.bytes";
    context_.reject({origin, json_,
                     fmt::format("a message of {} bytes is too large", json_.size() + key_.size()), remedy});
  }

  /// Waits until fewer messages than this are undelivered.
  Coroutine until_fewer_than(uint64_t count) {
    while (undelivered() >= count) {
      producer_->take_reports();
      if (undelivered() < count) break;
      const Pause pause{Pause::Reason::Blocked, alarm(), awaited()};
      co_await pause;
    }
  }

  const WriterConfig& config_;
  Context& context_;
  /// By input, for those that are open.
  std::vector<std::optional<WholeRecords>> records_;
  /// Null in a dry run and in a simulation.
  std::unique_ptr<Producer> producer_;
  std::vector<const Value*> columns_;
  std::string json_;
  std::string key_;
};

SinkPlan plan_writer(const Planning& planning) {
  const Options& options = planning.options();
  WriterConfig config{.endpoint = plan_endpoint(planning, RD_KAFKA_PRODUCER, producer_defaults),
                      .dry_run = is_dry_run(planning)};
  if (options.has("key")) config.key = planning.field(options.node("key"));
  for (const Input& input : planning.inputs()) {
    auto fields = collect(input.schema.fields, [](const Field& field) { return PrintedField{field}; });
    config.formats.emplace_back(Format::Json, std::move(fields), false);
    config.schemas.push_back(input.schema);
    input.schema.demand_whole();
  }
  return {.make = tasks_of<Writer>(std::move(config)),
          .traits = {.rejects = true},
          .destination = {Destination::Kind::Service}};
}

}  // namespace
}  // namespace storm::kafka

namespace storm {

OperatorSpec kafka_writer_operator() {
  return {
      .name = "kafka-writer",
      .summary = "Writes each tuple to a Kafka topic, as a JSON object.",
      .options = kafka::endpoint_options(
          {{.name = "key",
            .type = OptionType::Field,
            .help = "The field whose text is the message's key, which picks its partition.",
            .may_change = true},
           {.name = "dry-run",
            .type = OptionType::Flag,
            .help =
                "Make the messages, but connect to no broker and drop them. By default only in a test case.",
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
