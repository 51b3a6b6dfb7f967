#include "operators/kit/kafka/shared_transaction.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "operators/kit/kafka/consumer.h"

namespace storm::kafka {
namespace {

/// As long as any writer waits for its brokers.
constexpr Duration kTransactionTimeout = std::chrono::minutes(5);
/// A cluster's first transaction waits while the topic of all is made.
constexpr Duration kLongestStart = std::chrono::seconds(20);
/// What is left of the transaction's own time, as librdkafka advises.
constexpr int kUntilItTimesOut = -1;

bool exists(Client& client, const std::string& topic) try {
  return !client.partitions_of({{topic}}, kPatience).empty();
} catch (const RequestError& error) {
  if (says_unknown(error.code)) return false;
  throw RunError(fmt::format("cannot use the topic {}, with which the receipts of transactions are kept: {}",
                             quote(topic), error.what()));
}

class TargetPlan final : public TransactionPlan {
 public:
  explicit TargetPlan(Target target) : target_(std::move(target)) {}

  std::unique_ptr<Transaction> open(std::span<const TransactionPlan* const> all, const TransactionJob& job,
                                    Duration interval) const override {
    const std::vector<const Target*> targets = collect(all, [&](const TransactionPlan* plan) {
      const auto* other = dynamic_cast<const TargetPlan*>(plan);
      if (other != nullptr && other->target_.endpoint == target_.endpoint) return &other->target_;
      throw UsageError(
          R"(all writers with "exactly-once" share one transaction, so they must have the same "brokers" and "properties")");
    });
    return std::make_unique<SharedTransaction>(targets, job, interval);
  }

 private:
  Target target_;
};

}  // namespace

class SharedTransaction::TaskSender final : public Sender {
 public:
  TaskSender(SharedTransaction& shared, const std::string& topic, Context& context)
      : shared_(shared),
        context_(context),
        quoted_topic_(quote(topic)),
        topic_(shared.client_->topic(topic)),
        most_bytes_(shared.most_bytes_.at(topic)),
        queue_bytes_(shared.client_->number_of("queue.buffering.max.kbytes") * kKiB) {}

  Outcome send(const Message& message) override {
    if (shared_.sealed_) return Outcome::NoRoom;
    if (message.batch_bytes() > most_bytes_) return Outcome::TooLargeForTopic;
    const rd_kafka_resp_err_t code = shared_.client_->produce(topic_, message);
    if (code == RD_KAFKA_RESP_ERR__QUEUE_FULL)
      return message.value.value_or("").size() > queue_bytes_ ? Outcome::TooLargeForQueue : Outcome::NoRoom;
    if (code == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE) return Outcome::TooLargeForClient;
    if (code != RD_KAFKA_RESP_ERR_NO_ERROR) fail(code);
    if (!shared_.has_rows_.load(std::memory_order_relaxed)) shared_.has_rows_ = true;
    full_since_.reset();
    return Outcome::Taken;
  }

  /// The library tells nobody when it has room again.
  Coroutine room() override {
    constexpr Duration kRetryPause = std::chrono::milliseconds(1);
    if (!shared_.sealed_ && !full_since_) full_since_ = context_.now();
    wake();
    const Pause pause{Pause::Reason::Blocked, context_.now() + kRetryPause};
    co_await pause;
  }

  bool holds_messages() const override { return false; }
  Coroutine drain() override { return {}; }
  std::optional<Instant> alarm() const override { return look_at_; }
  std::optional<int> awaited() const override { return std::nullopt; }

  void wake() override {
    look_at_ = context_.now() + std::chrono::seconds(1);
    const bool is_stalled = shared_.committing_since_.load() < Clock::now() - kPatience ||
                            (full_since_ && context_.now() - *full_since_ > kPatience);
    if (std::exchange(stalled_, is_stalled) == is_stalled) return;
    context_.report_broker(!stalled_, stalled_
                                          ? fmt::format("waiting for the topic {}: no answer", quoted_topic_)
                                          : fmt::format("the topic {} is back", quoted_topic_));
  }

 private:
  [[noreturn]] void fail(rd_kafka_resp_err_t code) const {
    const bool is_void = code == RD_KAFKA_RESP_ERR__STATE || code == RD_KAFKA_RESP_ERR__FATAL;
    throw RunError(fmt::format(
        "{} cannot deliver its rows to the topic {}: {}", quote(context_.component_id()), quoted_topic_,
        is_void ? "its transaction has failed or timed out, or another run has taken its place"
                : rd().err2str(code)));
  }

  SharedTransaction& shared_;
  Context& context_;
  std::string quoted_topic_;
  rd_kafka_topic_t* topic_;
  size_t most_bytes_;
  size_t queue_bytes_;
  Instant look_at_{};
  std::optional<Instant> full_since_;
  bool stalled_ = false;
};

std::shared_ptr<const TransactionPlan> plan_transaction(Target target) {
  return std::make_shared<TargetPlan>(std::move(target));
}

SharedTransaction::SharedTransaction(std::span<const Target* const> targets, const TransactionJob& job,
                                     Duration interval)
    : endpoint_(targets.front()->endpoint),
      job_name_(job.name),
      id_("storm-run." + job.name),
      receipt_place_{job.place.empty() ? targets.front()->topic : job.place} {
  Endpoint stable = endpoint_;
  stable.properties.emplace_back("isolation.level", "read_committed");
  // It finds its coordinator while the producer does.
  const Consumer receipts(stable, id_);
  connect(targets);
  const std::chrono::milliseconds timeout(client_->number_of("transaction.timeout.ms"));
  if (2 * interval > timeout) {
    throw UsageError(
        fmt::format("a transaction times out after {}, so --checkpoint-interval may be at most half of that",
                    format_duration(timeout)));
  }
  const Owned<rd_kafka_error_t> error(
      rd().init_transactions(client_->handle(), in_milliseconds(kLongestStart)));
  if (error) {
    throw RunError(fmt::format(
        "cannot begin a transaction at {}: {}; \"exactly-once\" needs brokers that have transactions, at "
        "least as many as "
        "their transaction.state.log.replication.factor, and the right to the transactional id {}",
        printable(endpoint_.brokers), endpoint_.shown(rd().error_string(error.get())), printable(id_)));
  }
  // Only now is the last run's transaction either committed or undone.
  persist("the group " + quote(id_), [&] {
    for (const auto& [partition, committed] : receipts.committed({&receipt_place_, 1}))
      last_receipt_ = committed.metadata;
  });
  begin_anew();
}

void SharedTransaction::connect(std::span<const Target* const> targets) {
  Properties defaults = producer_defaults();
  defaults.emplace_back("transaction.timeout.ms", std::to_string(in_milliseconds(kTransactionTimeout)));
  // The library neither asks for a topic's limit nor splits a batch that is refused.
  Client asker(Client::Role::Producer, endpoint_, producer_defaults(), {{"enable.idempotence", "false"}});
  size_t batch_size = asker.number_of("batch.size");
  Topics topics;
  for (const Target* target : targets) topics.names.push_back(target->topic);
  asker.reach(topics);
  cluster_id_ = asker.cluster_id();
  if (!topics.matches(receipt_place_.topic) && !exists(asker, receipt_place_.topic))
    receipt_place_ = {topics.names.front()};
  for (const Target* target : targets) {
    const std::optional<size_t> limit = asker.most_batch_bytes(target->topic);
    most_bytes_[target->topic] = target->most_bytes(limit);
    batch_size = std::clamp<size_t>(limit.value_or(SIZE_MAX), 1, batch_size);
  }
  client_ = std::make_unique<Client>(
      Client::Role::TransactionalProducer, endpoint_, defaults,
      Properties{{"transactional.id", id_}, {"batch.size", std::to_string(batch_size)}});
  client_->reach(topics);
}

/// Or those who read committed messages would wait for it until the next run, or its timeout.
// NOLINTNEXTLINE(bugprone-exception-escape): the library has been loaded by now.
SharedTransaction::~SharedTransaction() {
  if (has_rows_)
    const Owned<rd_kafka_error_t> ignored(
        rd().abort_transaction(client_->handle(), in_milliseconds(kPatience)));
}

std::unique_ptr<Sender> SharedTransaction::make_sender(const std::string& topic, Context& context) {
  return std::make_unique<TaskSender>(*this, topic, context);
}

void SharedTransaction::commit(const std::string& receipt) {
  committing_since_ = Clock::now();
  offsets_[id_] = {{receipt_place_, {Committed::kPastAll, receipt}}};
  for (const auto& [group, offsets] : std::exchange(offsets_, {})) {
    if (offsets.empty()) continue;
    const Owned<rd_kafka_consumer_group_metadata_t> member(rd().consumer_group_metadata_new(group.c_str()));
    require(rd().send_offsets_to_transaction(client_->handle(), list_of(offsets).get(), member.get(),
                                             kUntilItTimesOut),
            "commit to the group " + quote(group));
  }
  require(rd().commit_transaction(client_->handle(), kUntilItTimesOut), "commit a transaction");
  client_->take_news();
  begin_anew();
}

void SharedTransaction::begin_anew() {
  require(rd().begin_transaction(client_->handle()), "begin a transaction");
  committing_since_ = Clock::time_point::max();
  has_rows_ = false;
  sealed_ = false;
}

void SharedTransaction::require(rd_kafka_error_t* result, std::string_view action) const {
  const Owned<rd_kafka_error_t> error(result);
  if (!error) return;
  const bool is_fenced = rd().error_code(error.get()) == RD_KAFKA_RESP_ERR__FENCED;
  throw RunError(fmt::format("cannot {} at {}: {}", action, printable(endpoint_.brokers),
                             is_fenced
                                 ? "another run of this job has taken over, or the transaction has timed out"
                                 : endpoint_.shown(rd().error_string(error.get())) +
                                       "; the same command goes on from the last commit"));
}

}  // namespace storm::kafka
