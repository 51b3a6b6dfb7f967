#include <fmt/core.h>

#include <memory>
#include <optional>
#include <utility>

#include "engine/api/registry.h"
#include "engine/base/text.h"
#include "operators/kit/kafka/message_maker.h"
#include "operators/kit/kafka/producer.h"
#include "operators/kit/kafka/shared_transaction.h"

namespace storm::kafka {
namespace {

struct WriterConfig {
  Target target;
  MessagePlan message;
  bool exactly_once = false;
  bool dry_run = false;
};

/// For a dry run and a simulation.
class NoSender final : public Sender {
  Outcome send(const Message& /*message*/) override { return Outcome::Taken; }
  Coroutine room() override { return {}; }
  bool holds_messages() const override { return false; }
  Coroutine drain() override { return {}; }
  std::optional<Instant> alarm() const override { return std::nullopt; }
  std::optional<int> awaited() const override { return std::nullopt; }
  void wake() override {}
};

std::unique_ptr<Sender> make_sender(const WriterConfig& config, Context& context) {
  const std::string& topic = config.target.topic;
  if (context.clock().is_virtual() && !config.dry_run)
    context.note("simulated", fmt::format("a simulation writes nothing to the topic {}", quote(topic)));
  if (config.dry_run || context.clock().is_virtual()) return std::make_unique<NoSender>();
  if (!config.exactly_once) return std::make_unique<Producer>(config.target, context);
  return dynamic_cast<SharedTransaction&>(*context.setup().transaction()).make_sender(topic, context);
}

class Writer final : public Bolt {
 public:
  Writer(const WriterConfig& config, Context& context)
      : context_(context), maker_(config.message, context), sender_(make_sender(config, context)) {}

  Coroutine process(Rows rows, Output& /*out*/) override {
    for (size_t row = 0; (row = send_from(rows, row)) < rows.size();) co_await sender_->room();
  }

  Coroutine flush(Output& /*out*/) override { return sender_->drain(); }
  Coroutine finish(Output& /*out*/) override { return sender_->drain(); }
  bool holds_rows() const override { return sender_->holds_messages(); }

  std::optional<Instant> alarm() const override { return sender_->alarm(); }
  std::optional<int> awaited() const override { return sender_->awaited(); }
  Coroutine wake(Output& /*out*/) override {
    sender_->wake();
    return {};
  }

 private:
  /// Gives the first row for which the sender has no room.
  size_t send_from(const Rows& rows, size_t row) {
    rows.point_at_columns(columns_);
    for (; row < rows.size(); ++row) {
      const std::optional<Message> message = maker_.make(rows, columns_, row);
      const Sender::Outcome outcome = message ? sender_->send(*message) : Sender::Outcome::Taken;
      if (outcome == Sender::Outcome::NoRoom) break;
      if (outcome != Sender::Outcome::Taken) reject_as_large(rows.origin(row), *message, outcome);
    }
    return row;
  }

  void reject_as_large(Origin origin, const Message& message, Sender::Outcome outcome) {
    std::string remedy = "raise the topic's max.message.bytes";
    if (outcome == Sender::Outcome::TooLargeForQueue)
      remedy = "raise the property queue.buffering.max.kbytes";
    if (outcome == Sender::Outcome::TooLargeForClient) remedy = "raise the property message.max.bytes";
    const std::string value(message.value.value_or(""));
    context_.reject(
        {origin, value,
         fmt::format("a message of {} bytes is too large", value.size() + message.key.value_or("").size()),
         remedy});
  }

  Context& context_;
  MessageMaker maker_;
  std::unique_ptr<Sender> sender_;
  std::vector<const Value*> columns_;
};

SinkPlan plan_writer(const Planning& planning) {
  const WriterConfig config{.target = {plan_endpoint(planning, RD_KAFKA_PRODUCER, producer_defaults),
                                       plan_topics(planning).names.front()},
                            .message = MessagePlan(planning),
                            .exactly_once = planning.options().flag("exactly-once"),
                            .dry_run = is_dry_run(planning)};
  return {
      .make = tasks_of<Writer>(config),
      .traits = {.rejects = true, .has_broker = !config.dry_run},
      .destination = {
          .kind = Destination::Kind::Service,
          .path = config.target.endpoint.brokers + "/" + config.target.topic,
          .transaction = config.exactly_once && !config.dry_run ? plan_transaction(config.target) : nullptr}};
}

std::vector<OptionSpec> writer_options() {
  std::vector<OptionSpec> options = MessagePlan::options();
  options.insert(options.begin(), {.name = "topic", .help = "It must exist.", .required = true});
  options.push_back(
      {.name = "exactly-once",
       .type = OptionType::Flag,
       .help = "Commit a transaction with each checkpoint of --state, so that no crash repeats a message.",
       .fallback = "false",
       .may_change = true});
  options.push_back(
      {.name = "dry-run",
       .type = OptionType::Flag,
       .help = "Make the messages, but connect to no broker and drop them. By default only in a test case.",
       .may_change = true});
  return endpoint_options(options);
}

}  // namespace
}  // namespace storm::kafka

namespace storm {

OperatorSpec kafka_writer_operator() {
  return {.name = "kafka-writer",
          .summary = "Writes each tuple to a Kafka topic, by default as a JSON object.",
          .options = kafka::writer_options(),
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
