#pragma once

#include "engine/runtime/task/environment.h"
#include "engine/runtime/task/task_tracker.h"
#include "engine/stats/stats.h"

namespace storm {

/// The world as one task's operator sees it.
class TaskContext final : public Context, public Setup, public ChildContext {
 public:
  /// See ChildContext::send_now.
  using SendNow =
      std::function<std::vector<TaskId>(size_t, std::span<const Value>, Origin, std::optional<TaskId>)>;

  TaskContext(Environment& environment, size_t component, size_t index, Output& out, TaskStats& stats,
              SendNow send_now);

  Setup& setup() override { return *this; }
  ChildContext& for_child() override { return *this; }

  Duration cost() const override { return clock().is_virtual() ? Duration() : component_.cost; }
  Reading reading() const override { return component_.reading; }
  bool is_waited_for() const override { return component_.is_waited_for; }
  size_t memory_share() const override;
  std::optional<size_t> direct_receivers(size_t stream) const override;
  std::optional<size_t> task_count_of(std::string_view id) const override;
  size_t threads() const override { return environment_.threads; }
  void offer(std::shared_ptr<OfferedWork> work) override {
    if (environment_.offer)
      environment_.offer(static_cast<size_t>(&component_ - environment_.plan.components.data()), task_index(),
                         std::move(work));
  }
  bool stopping() const override { return environment_.stopping; }
  bool at_last_checkpoint() const override { return environment_.at_last_checkpoint; }

  void reject(const BadRecord& bad) override;
  void warn(std::string_view topic, const std::string& message) override {
    environment_.say(Severity::Warning, component_.id, topic, message);
  }
  void note(std::string_view topic, const std::string& message) override {
    environment_.say(Severity::Note, component_.id, topic, message);
  }
  std::string place_of(Origin origin) const override;
  Origin lasting(Origin origin) const override {
    return origin.is_joint() ? environment_.acker.record_of(origin) : origin;
  }
  void count_late(uint64_t tuples) override { stats_.late += tuples; }
  void count_spilled(uint64_t rows) override { stats_.spilled_rows += rows; }

  TaskTracker& tracker() override { return tracker_; }
  TopologyContext topology_context() const override;
  std::vector<TopologyContext::Part> topology_parts() const override;
  std::vector<TaskId> send_now(size_t stream, std::span<const Value> row, Origin origin,
                               std::optional<TaskId> receiver) override {
    return send_now_(stream, row, origin, receiver);
  }
  void log(const std::string& line) override { log(Severity::Note, line); }
  void report_broker(bool is_up, const std::string& line) override;
  Duration held_back() const override { return held_back_; }
  void count_held_back(Duration time) { held_back_ += time; }
  void count_busy_elsewhere(Duration time) override { stats_.busy_elsewhere += time; }

  Sink& open_sink(const std::optional<std::string>& path) override {
    const bool is_spared = path && environment_.plan.dry_run == DryRun::Everything;
    return environment_.sinks.open(is_spared ? "/dev/null" : path, component_.id);
  }
  std::unique_ptr<FileSinks> open_files(const std::string& folder, const std::string& pattern) override {
    return environment_.sinks.open_files(folder, pattern, component_.id,
                                         environment_.plan.dry_run == DryRun::Everything);
  }
  void will_read(const std::string& path) override { environment_.sinks.will_read(path); }
  ReadProgress& read_progress() override { return environment_.read_progress; }
  Transaction* transaction() override { return environment_.transaction; }

 private:
  void log(Severity severity, const std::string& line);
  SharedObjects& shared_objects() override { return shared_; }

  Environment& environment_;
  const Component& component_;
  Output& out_;
  TaskStats& stats_;
  SharedObjects& shared_;
  TaskTracker tracker_;
  SendNow send_now_;
  Duration held_back_{};

  /// The stream `errors`, if somebody reads it.
  std::optional<size_t> errors_;
};

}  // namespace storm
