#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <string>

#include "engine/api/context.h"
#include "engine/api/transaction.h"
#include "operators/kit/kafka/offsets.h"
#include "operators/kit/kafka/sender.h"

namespace storm::kafka {

/// For a writer with `exactly-once`.
std::shared_ptr<const TransactionPlan> plan_transaction(Target target);

/// The one transactional producer through which all such writers of a run send, since two transactions could
/// not be committed as one.
///
/// A receipt is the metadata of an offset, which the transaction commits to a group that has the name of its
/// transactional id. Its place is a topic: at first that of the first writer, and then the same for as long
/// as it exists.
class SharedTransaction final : public Transaction {
 public:
  /// Keeps references to the targets.
  SharedTransaction(std::span<const Target* const> targets, const TransactionJob& job, Duration interval);
  ~SharedTransaction() override;

  TransactionJob job() const override { return {job_name_, receipt_place_.topic}; }
  std::optional<std::string> last_receipt() const override { return last_receipt_; }
  bool has_rows() const override { return has_rows_; }
  void seal() override { sealed_ = true; }
  void commit(const std::string& receipt) override;

  const std::string& cluster_id() const { return cluster_id_; }
  /// For the next commit, on its thread.
  void add_offsets(const std::string& group, Commits offsets) { offsets_[group].merge(offsets); }
  /// For one task. It must go before this does.
  std::unique_ptr<Sender> make_sender(const std::string& topic, Context& context);

 private:
  class TaskSender;
  using Clock = std::chrono::steady_clock;

  void connect(std::span<const Target* const> targets);
  void begin_anew();
  /// Takes what a call of the library gave, and throws if that is an error.
  void require(rd_kafka_error_t* result, std::string_view action) const;

  const Endpoint& endpoint_;
  std::string job_name_;
  std::string id_;
  TopicPartition receipt_place_;
  std::unique_ptr<Client> client_;
  /// By topic: see Target::most_bytes.
  std::map<std::string, size_t> most_bytes_;
  std::string cluster_id_;
  std::optional<std::string> last_receipt_;
  /// By group.
  std::map<std::string, Commits> offsets_;
  std::atomic<bool> has_rows_ = false;
  std::atomic<bool> sealed_ = false;
  std::atomic<Clock::time_point> committing_since_ = Clock::time_point::max();
};

}  // namespace storm::kafka
