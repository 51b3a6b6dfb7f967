#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <optional>

#include "engine/api/registry.h"
#include "engine/base/text.h"
#include "operators/kit/kafka/group.h"
#include "operators/kit/kafka/partitions.h"

namespace storm::kafka {
namespace {

struct ReaderConfig {
  Endpoint endpoint;
  std::optional<std::string> group;
  bool from_latest = false;
  bool until_end = false;
  KeyFormat key_format = KeyFormat::Text;
  bool dry_run = false;

  bool commits() const { return group && !dry_run; }
};

class Reader final : public Spout {
 public:
  Reader(const ReaderConfig& config, Context& context)
      : config_(config),
        context_(context),
        share_{context.task_index(), context.task_count()},
        consumer_(config.endpoint, config.group),
        opening_(context.setup().shared<Opening>(consumer_, config.group, config.until_end)),
        bookmark_{opening_->cluster_id},
        poller_(consumer_, share_, opening_->extents.size(), opening_->closing) {
    for (size_t split = 0; split < share_.splits_among(opening_->extents.size()); ++split) {
      const Extent extent = first_extent(split);
      const std::optional<Committed>& committed =
          opening_->committed[static_cast<size_t>(share_.partition_of(split))];
      const int64_t start = config.from_latest ? extent.end : extent.first;
      bookmark_.positions.push_back(
          {committed ? committed->offset : start, config.until_end ? extent.end : Position::kEndless});
    }
    if (config.group && !config.dry_run)
      group_.emplace(*config.group, consumer_, share_, *opening_, poller_, bookmark_.positions, context);
    count_progress();
  }

  Coroutine run(Source& source, Output& out) override {
    // Or a run that died before its first commit would be followed by one that begins later still.
    if (config_.from_latest && group_ && !group_->keeps_windows()) group_->commit(bookmark_.positions);
    Partitions partitions(consumer_, share_, config_.key_format, bookmark_.positions, context_, source);
    while (partitions.opened() < bookmark_.positions.size())
      partitions.open_next(first_extent(partitions.opened()));
    while (!config_.until_end || !partitions.finished()) {
      const Partitions::Messages messages = consumer_.take(out.stream().batch_rows());
      keep_fetching(messages.size(), partitions.emit(messages, out.stream()));
      if (const std::optional<Survey> survey = poller_.take()) follow(*survey, partitions);
      count_progress();
      const Pause pause =
          messages.empty() ? Pause::until_readable(consumer_.client().arrival().fd()) : Pause::yield();
      co_await pause;
    }
  }

  uint64_t backlog(Instant /*now*/) const override {
    const int64_t end = std::max(total_end_.load(), config_.until_end ? 0 : poller_.total_end());
    return static_cast<uint64_t>(std::max<int64_t>(0, end - total_next_));
  }

  void save(StateWriter& state) override { bookmark_.write(state); }

  void restore(StateReader& state, bool ended) override {
    Bookmark saved = Bookmark::read(state);
    const std::string topic = quote(config_.endpoint.topic);
    if (saved.cluster_id != bookmark_.cluster_id) {
      throw RunError(fmt::format("the saved offsets of the topic {} are of the Kafka cluster {}, not of {}",
                                 topic, quote(saved.cluster_id), quote(bookmark_.cluster_id)));
    }
    const size_t splits = bookmark_.positions.size();
    if (saved.positions.size() > splits)
      throw RunError(
          fmt::format("the topic {} has fewer partitions than it had, so it was made anew", topic));
    for (size_t split = 0; split < splits && !ended; ++split) {
      if (split == saved.positions.size()) saved.positions.push_back({first_extent(split).first});
      // As with a file, what has been added since is read too.
      saved.positions[split].end = bookmark_.positions[split].end;
    }
    for (size_t split = 0; split < saved.positions.size() && ended; ++split) {
      if (first_extent(split).end > saved.positions[split].next)
        context_.warn(
            "ended", fmt::format("the saved run has ended, so the newer messages of {} are not read", topic));
    }
    bookmark_ = std::move(saved);
    count_progress();
  }

  void commit(StateReader& state) override {
    if (group_) group_->commit(Bookmark::read(state).positions);
  }
  WindowKeeper* window_keeper() override { return group_ ? &*group_ : nullptr; }

 private:
  Extent first_extent(size_t split) const {
    return opening_->extents[static_cast<size_t>(share_.partition_of(split))];
  }

  /// Once its buffer has filled, a library before 2.2 sleeps for up to a second however soon there is room
  /// again, unless it has a request to send. A survey is one.
  void keep_fetching(size_t messages, size_t bytes) {
    freed_ += static_cast<double>(messages) / Consumer::kBufferedMessages +
              static_cast<double>(bytes) / Consumer::kBufferedBytes;
    if (freed_ < 0.25) return;
    freed_ = 0;
    poller_.hurry();
  }

  void follow(const Survey& survey, Partitions& partitions) {
    if (survey.topic_is_gone)
      throw RunError(fmt::format("the topic {} has been deleted", quote(config_.endpoint.topic)));
    if (survey.trouble.has_value() != in_trouble_) {
      in_trouble_ = survey.trouble.has_value();
      const std::string topic = quote(config_.endpoint.topic);
      context_.log(in_trouble_ ? fmt::format("waiting for the topic {}: {}", topic, *survey.trouble)
                               : fmt::format("the topic {} is back", topic));
    }
    while (!config_.until_end && partitions.opened() < survey.extents.size()) {
      if (group_) group_->add_split(survey.extents[partitions.opened()]);
      partitions.open_next(survey.extents[partitions.opened()]);
    }
    partitions.compare_with(survey);
  }

  /// For `backlog`.
  void count_progress() {
    int64_t next = 0;
    int64_t end = 0;
    for (size_t split = 0; const Position& position : bookmark_.positions) {
      next += position.next;
      if (split < share_.splits_among(opening_->extents.size()))
        end += std::min(position.end, first_extent(split++).end);
    }
    total_next_ = next;
    total_end_ = end;
  }

  const ReaderConfig& config_;
  Context& context_;
  Share share_;
  Consumer consumer_;
  std::shared_ptr<const Opening> opening_;
  Bookmark bookmark_;
  MetadataPoller poller_;
  /// The share of the consumer's buffer that has been taken since the poller was last hurried.
  double freed_ = 0;
  bool in_trouble_ = false;
  /// Sums over the partitions, of the positions and of the ends at the opening.
  std::atomic<int64_t> total_next_ = 0;
  std::atomic<int64_t> total_end_ = 0;
  /// Absent if it commits nothing.
  std::optional<Group> group_;
};

SpoutPlan plan_reader(const Planning& planning) {
  const Options& options = planning.options();
  const std::optional<std::string> group = options.optional_text("group");
  if (group && group->empty())
    planning.error("group", R"("group" is empty)", "leave it out to commit nothing");
  const ReaderConfig config{
      .endpoint = plan_endpoint(planning, RD_KAFKA_CONSUMER, consumer_defaults),
      .group = group,
      .from_latest = options.text("start") == "latest",
      .until_end = options.flag("until-end"),
      .key_format = options.text("key-format") == "hex" ? KeyFormat::Hex : KeyFormat::Text,
      .dry_run = is_dry_run(planning)};
  return {.make = tasks_of<Reader>(config),
          .streams = {planning.stream({{"value", FieldType::Untyped},
                                       {"key", FieldType::Untyped},
                                       {"partition", FieldType::Int},
                                       {"offset", FieldType::Int}})},
          .traits = {.keeps = Keeps::State,
                     .timing = Timing::External,
                     .acking = config.commits() ? Acking::Commits : Acking::ByEngine,
                     .rejects = true},
          .lifetime = config.until_end ? Lifetime::Unknown : Lifetime::Endless};
}

}  // namespace
}  // namespace storm::kafka

namespace storm {

OperatorSpec kafka_reader_operator() {
  return {.name = "kafka-reader",
          .summary = "Emits the messages of a Kafka topic, whose partitions its tasks share.",
          .options = kafka::endpoint_options(
              {{.name = "group",
                .help = "The consumer group whose offsets it starts from and commits.",
                .may_change = true},
               {.name = "start",
                .type = OptionType::Choice,
                .help = "Where a partition begins if neither a checkpoint nor the group has its offset.",
                .fallback = "earliest",
                .choices = {"earliest", "latest"},
                .may_change = true},
               {.name = "until-end",
                .type = OptionType::Flag,
                .help = "End with the messages that the topic held at the start.",
                .fallback = "false"},
               {.name = "key-format",
                .type = OptionType::Choice,
                .help = "How a message's key is emitted; hex is for keys that are no text.",
                .fallback = "text",
                .choices = {"text", "hex"},
                .may_change = true},
               {.name = "dry-run",
                .type = OptionType::Flag,
                .help = "Read, but commit nothing to the group. By default only in a test case.",
                .may_change = true}}),
          .example = R"(spouts:
  - id: read
    type: kafka-reader
    options: {brokers: "localhost:9092", topic: posts, group: printers}
bolts:
  - {id: print, type: printer}
streams:
  - {from: read, to: print}
)",
          .plan = kafka::plan_reader};
}

}  // namespace storm
