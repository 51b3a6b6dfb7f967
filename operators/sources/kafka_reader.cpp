#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <optional>

#include "engine/api/registry.h"
#include "engine/base/text.h"
#include "operators/kit/kafka/group.h"
#include "operators/kit/kafka/group_lease.h"
#include "operators/kit/kafka/landmarks.h"
#include "operators/kit/kafka/partitions.h"
#include "operators/kit/types/times.h"

namespace storm::kafka {
namespace {

struct ReaderConfig : Subscription {
  Endpoint endpoint;
  MessageFields fields;
  bool dry_run = false;

  bool commits() const { return group && !dry_run; }
  /// Empty if there may be several.
  std::string only_topic() const { return topics.names.size() == 1 ? topics.names.front() : ""; }
};

class Reader final : public Spout {
 public:
  Reader(const ReaderConfig& config, Context& context)
      : config_(config),
        context_(context),
        share_{context.task_index(), context.task_count(), config.only_topic().empty()},
        consumer_(config.endpoint, config.group),
        opening_(context.setup().shared<Opening>(consumer_, config)),
        bookmark_{opening_->cluster_id},
        poller_(consumer_, config.topics, share_, opening_->extents, opening_->closing) {
    for (const auto& [partition, extent] : opening_->extents) {
      if (!share_.has(partition)) continue;
      bookmark_.positions.push_back(
          {partition, opening_->starts.at(partition), config.until_end ? extent.end : Position::kEndless});
      total_end_ += extent.end;
    }
    if (config.commits())
      group_.emplace(*config.group, consumer_, *opening_, poller_, bookmark_.positions, context);
    count_progress();
  }

  Coroutine run(Source& source, Output& out) override {
    // Or a run that died before its first commit would be followed by one that begins later still.
    if (config_.start != Subscription::kEarliest && group_ && !group_->keeps_windows() && !is_restored_)
      group_->commit(bookmark_.positions);
    Partitions partitions(consumer_, config_.fields, bookmark_.positions, context_, source);
    for (const Position& position : bookmark_.positions)
      partitions.open(position.where, opening_->extents.at(position.where));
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

  std::optional<size_t> finite_splits() const override {
    return config_.until_end ? std::optional(bookmark_.positions.size()) : std::nullopt;
  }

  uint64_t backlog(Instant /*now*/) const override {
    const int64_t end = std::max(total_end_, config_.until_end ? 0 : poller_.total_end());
    return static_cast<uint64_t>(std::max<int64_t>(0, end - total_next_));
  }

  void save(StateWriter& state) override { bookmark_.write(state); }

  void restore(StateReader& state, bool ended) override {
    const Bookmark saved = Bookmark::read(state, config_.only_topic());
    if (saved.cluster_id != bookmark_.cluster_id) {
      throw RunError(fmt::format("the saved offsets of {} are of the Kafka cluster {}, not of {}",
                                 config_.topics.describe(), quote(saved.cluster_id),
                                 quote(bookmark_.cluster_id)));
    }
    const SavedBy& by = state.saved_by();
    if (!std::exchange(is_restored_, true)) {
      // A partition that no saved task has had is new.
      for (Position& position : bookmark_.positions)
        position.next = opening_->extents.at(position.where).first;
    }
    for (const Position& position : saved.positions) {
      if (!config_.topics.matches(position.where.topic)) {
        throw UsageError(fmt::format(
            "cannot resume: {} no longer reads the topic {}; put it back, or drop the offsets of all "
            "its topics with --reset {}",
            quote(context_.component_id()), quote(position.where.topic), printable(context_.component_id())));
      }
      if (share_.has(position.where)) resume_at(position, ended);
    }
    if (by.task + 1 < by.tasks) return;
    if (const auto partition = find_made_anew(consumer_, bookmark_.positions, opening_->extents))
      refuse_as_made_anew(fmt::format("{} has other messages than were read from it", partition->name()));
    count_progress();
  }

  void commit(StateReader& state) override {
    if (group_) group_->commit(Bookmark::read(state).positions);
  }
  WindowKeeper* window_keeper() override { return group_ ? &*group_ : nullptr; }

 private:
  /// As with a file, what has been added since is read too.
  void resume_at(const Position& saved, bool ended) {
    const std::string topic = quote(saved.where.topic);
    const auto own = std::ranges::find(bookmark_.positions, saved.where, &Position::where);
    if (own == bookmark_.positions.end()) {
      if (opening_->extents.contains({saved.where.topic, 0}))
        refuse_as_made_anew(fmt::format("the topic {} has fewer partitions than it had", topic));
      return context_.note("gone " + topic,
                           fmt::format("the topic {} is gone, so its offsets are forgotten", topic));
    }
    const int64_t end = opening_->extents.at(saved.where).end;
    own->next = saved.next;
    own->landmark = saved.landmark;
    if (ended && end > saved.next)
      context_.warn("ended",
                    fmt::format("the saved run has ended, so the newer messages of {} are not read", topic));
  }

  [[noreturn]] void refuse_as_made_anew(const std::string& sign) const {
    throw RunError(fmt::format("{}, so the topic was made anew; to read it as a new one, use --reset {}",
                               sign, printable(context_.component_id())));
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
    if (survey.gone_topic)
      throw RunError(fmt::format("the topic {} has been deleted", quote(*survey.gone_topic)));
    if (survey.trouble.has_value() != in_trouble_) {
      in_trouble_ = survey.trouble.has_value();
      const std::string topics = config_.topics.describe();
      context_.report_broker(
          !in_trouble_, in_trouble_ ? fmt::format("waiting for {}: {}", topics, *survey.trouble)
                                    : topics + (config_.only_topic().empty() ? " are back" : " is back"));
    }
    for (const auto& [partition, extent] : survey.extents) {
      if (config_.until_end || partitions.is_open(partition)) continue;
      if (group_) group_->add_split(extent);
      partitions.open(partition, extent);
    }
    partitions.compare_with(survey);
  }

  /// For `backlog`.
  void count_progress() {
    int64_t next = 0;
    for (const Position& position : bookmark_.positions) next += position.next;
    total_next_ = next;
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
  bool is_restored_ = false;
  /// Sums over the partitions, of the positions and of the ends at the opening.
  std::atomic<int64_t> total_next_ = 0;
  int64_t total_end_ = 0;
  /// Absent if it commits nothing.
  std::optional<Group> group_;
};

int64_t plan_start(const Planning& planning) {
  const std::string& start = planning.options().text("start");
  if (start == "earliest") return Subscription::kEarliest;
  if (start == "latest") return Subscription::kLatest;
  std::optional<int64_t> time = parse_time(start);
  if (!time) time = parse_epoch_time(start);
  if (!time) {
    planning.error("start", fmt::format("\"start\" cannot be {}", quote(start)),
                   "write earliest, latest, or a time such as 2026-03-01T12:00:00Z");
  }
  return time.value_or(Subscription::kEarliest);
}

std::vector<std::string> saved_offsets(const std::string& only_topic, std::span<StateReader> states) {
  std::map<TopicPartition, int64_t> offsets;
  for (StateReader& state : states) {
    for (const Position& position : Bookmark::read(state, only_topic).positions)
      offsets[position.where] = position.next;
  }
  return collect(offsets, [](const auto& entry) {
    return fmt::format("{}: offset {}", entry.first.name(), entry.second);
  });
}

SpoutPlan plan_reader(const Planning& planning) {
  const Options& options = planning.options();
  const std::optional<std::string> group = options.optional_text("group");
  if (group && group->empty())
    planning.error("group", R"("group" is empty)", "leave it out to commit nothing");
  const ReaderConfig config{{plan_topics(planning), group, plan_start(planning), options.flag("until-end")},
                            plan_endpoint(planning, RD_KAFKA_CONSUMER, consumer_defaults),
                            MessageFields(planning),
                            is_dry_run(planning)};
  SpoutPlan spout{.make = tasks_of<Reader>(config),
                  .streams = {planning.stream(config.fields.fields())},
                  .traits = {.keeps = Keeps::State,
                             .rescales = Rescales::ByChoice,
                             .timing = Timing::External,
                             .acking = config.commits() ? Acking::Commits : Acking::ByEngine,
                             .rejects = true,
                             .has_broker = true},
                  .lifetime = config.until_end ? Lifetime::Unknown : Lifetime::Endless,
                  .positions = std::bind_front(saved_offsets, config.only_topic())};
  if (config.commits()) {
    spout.lease = plan_lease(config.endpoint, config.topics, *group, planning.id());
    spout.enlist = [name = *group](StateReader& state, Transaction& transaction) {
      enlist_offsets(name, Bookmark::read(state), transaction);
    };
  }
  if (!config.topics.pattern) return spout;
  spout.takes_up = [cluster = config.endpoint.brokers + "/",
                    topics = config.topics](const std::string& path) {
    return path.starts_with(cluster) && topics.matches(path.substr(cluster.size()));
  };
  return spout;
}

}  // namespace
}  // namespace storm::kafka

namespace storm {

OperatorSpec kafka_reader_operator() {
  return {
      .name = "kafka-reader",
      .summary = "Emits the messages of Kafka topics, whose partitions its tasks share.",
      .options = kafka::endpoint_options(
          {{.name = "topic",
            .type = OptionType::TextsOrMap,
            .help =
                "One or more that exist, or {pattern: RE2} for all whose whole name matches, now or later.",
            .required = true,
            .may_change = true},
           kafka::MessageFields::option(),
           {.name = "group",
            .help = "The consumer group whose offsets it starts from and commits. A second run with it "
                    "stands by.",
            .may_change = true},
           {.name = "start",
            .help = "Where a partition begins if neither a checkpoint nor the group has its offset: "
                    "earliest, latest or a time.",
            .fallback = "earliest",
            .may_change = true},
           {.name = "until-end",
            .type = OptionType::Flag,
            .help = "End with the messages that the topic held at the start.",
            .fallback = "false"},
           kafka::key_format_option(),
           kafka::value_format_option(),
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
