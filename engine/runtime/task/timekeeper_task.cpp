#include <map>
#include <string>
#include <utility>

#include "engine/base/text.h"
#include "engine/runtime/progress/source_order.h"
#include "engine/runtime/progress/source_time.h"
#include "engine/runtime/task/late_tuples.h"
#include "engine/runtime/task/task.h"

namespace storm {
namespace {

/// Gets the times of all tuples that are sent to a bolt, and goes through them in the order of their sources.
/// So it alone knows each source's time before each record. It tells the bolt's tasks which tuples are late,
/// and how far each split is.
class TimekeeperTask final : public Task {
 public:
  TimekeeperTask(Environment& environment, size_t component, size_t index)
      : Task(environment, component, index),
        window_(*component_.window()),
        frontier_(environment.plan, component_),
        order_(environment.plan, component_, environment.acker, true),
        sources_(component_.watched_sources.size()),
        spans_(window_),
        progress_{.rounds = own_rounds()} {}

  ~TimekeeperTask() override { life_.reset(); }

  void receive(std::vector<Message>&& messages, Instant /*until*/) override {
    received_ = std::move(messages);
  }

 private:
  struct Split {
    SourceTime time;
    /// Where the record was that moved its time, if an earlier run has had it.
    std::string earlier_place;
    uint64_t late_in_a_row = 0;
    /// It has had a record in this run.
    bool begun = false;
    /// A record that follows is another file's.
    bool ended = false;
  };

  struct Followed {
    std::vector<Split> splits;
    /// The record that is being judged. All its tuples are, before it moves the time.
    Split* split = nullptr;
    SourceTime::Sighting record;
    bool is_late = false;
  };

  Coroutine live() override {
    while (!frontier_.ended()) {
      co_await Pause{Pause::Reason::Input};
      catch_up();
    }
  }

  void catch_up() {
    for (Message& message : received_) {
      if (message.marker) {
        frontier_.note(message);
      } else {
        order_.add(std::move(message));
      }
    }
    received_.clear();
    progress_.rounds = own_rounds();
    const bool at_barrier = frontier_.barrier() > progress_.barrier;
    const std::vector<Round> due = at_barrier ? std::vector(sources_.size(), kLastRound) : progress_.rounds;
    while (const auto delivery = order_.next(due)) judge(Rows(delivery->message.rows, 0));
    report();
    progress_.barrier = std::max(progress_.barrier, frontier_.barrier());
    progress_.exhausted = frontier_.exhausted();
    progress_.horizon = frontier_.horizon();
  }

  /// No bolt need wait for this task over a source that another follows.
  std::vector<Round> own_rounds() const {
    std::vector<Round> rounds = frontier_.rounds();
    for (size_t i = 0; i < rounds.size(); ++i) {
      if (timekeeper_task_of(component_, component_.watched_sources[i]) != context_.task_index())
        rounds[i] = kLastRound;
    }
    return rounds;
  }

  /// A stray has windows of its own, but passes no timer.
  bool ends_at_source_time() const { return window_.ends_together && !window_.has_panes(); }

  void judge(const Rows& rows) {
    stats_.executed += rows.size();
    const std::span<const Value> times = rows.column(0);
    const std::span<const Origin> origins = rows.origins();
    // The rows of a delivery are all of one source, or else all of none that is followed.
    const Origin first = origins.front();
    const size_t source = environment_.numbering.source_of(first);
    const bool is_followed = first.known() && !first.is_stamped() &&
                             std::ranges::binary_search(component_.watched_sources, source);
    Followed* followed = is_followed ? &sources_[watched_index(component_, source)] : nullptr;
    for (size_t row = 0; row < times.size(); ++row) {
      const int64_t time = times[row].as_int();
      const Origin origin = origins[row];
      const bool is_late = followed != nullptr
                               ? origin.tells_time() && is_late_in(*followed, time, origin)
                               : window_.lag && origin.has_time() && time < window_.closed_at(origin.time());
      const bool may_be_stray = ends_at_source_time() && followed != nullptr && origin.tells_time();
      if (window_.ends_together && !is_late && !may_be_stray) spans_.add(time);
    }
  }

  bool is_late_in(Followed& source, int64_t time, Origin origin) {
    if (origin.position() > source.record.position) {
      settle(source);
      source.split = &split_of(source, origin);
      source.record = {time, origin.position()};
      source.split->time.expect(source.record, window_.leap);
    } else if (source.split == nullptr || origin.position() < source.record.position) {
      // A replay has been judged.
      return false;
    }
    source.record.time = std::max(source.record.time, time);
    const int64_t source_time = source.split->time.confirmed.time;
    if (source_time == kBeforeAllTime || time >= source_time - *window_.lag ||
        time >= window_.closed_at(source_time)) {
      source.split->late_in_a_row = 0;
      return false;
    }
    if (!std::exchange(source.is_late, true)) announce_late(*source.split, time, origin);
    return true;
  }

  /// Lets the record move the time.
  void settle(Followed& source) {
    if (source.split == nullptr) return;
    source.split->time.take(source.record, window_.leap);
    const int64_t time = source.split->time.confirmed.time;
    if (ends_at_source_time() && time != kBeforeAllTime) spans_.add(time);
    source.is_late = false;
    source.split = nullptr;
  }

  Split& split_of(Followed& source, Origin origin) {
    const size_t index = environment_.numbering.split_of(origin);
    if (index >= source.splits.size()) source.splits.resize(index + 1);
    Split& split = source.splits[index];
    if (split.begun && !split.ended) return split;
    auto earlier = earlier_.extract(key_of(environment_.numbering.source_of(origin), index));
    split = earlier.empty() ? Split() : std::move(earlier.mapped());
    split.begun = true;
    return split;
  }

  /// What a split is known by in every run.
  std::string key_of(size_t source, size_t split) const {
    const Environment::SpoutTask& task = environment_.spouts[source];
    const std::string key = environment_.sources[source].key_of(split);
    return fmt::format("{}\n{}", environment_.plan.components[task.component].id,
                       key.empty() ? std::to_string(task.task) : key);
  }

  std::string place_of_mover(size_t source, const Split& split) const {
    const uint64_t position = split.time.confirmed.position;
    return position == 0 ? split.earlier_place : environment_.sources[source].place(position);
  }

  void announce_late(Split& split, int64_t time, Origin origin) {
    const int64_t source_time = split.time.confirmed.time;
    const auto cause = [&] {
      return describe_lateness(time, source_time,
                               "that of " + place_of_mover(environment_.numbering.source_of(origin), split));
    };
    if (!std::exchange(warned_, true))
      context_.warn("late", warn_of_lateness(context_.place_of(origin), cause()));
    const std::string too_many = ++split.late_in_a_row == kMostLateInARow ? cause() : "";
    emit(TimeVerdict::Late, Value::of_int(window_.closed_at(source_time)), Value::of_text(too_many), origin);
  }

  void emit(TimeVerdict verdict, const Value& first, const Value& second, Origin origin = {}) {
    out_.stream().emit({Value::of_int(static_cast<int64_t>(verdict)), first, second}, origin);
  }

  void report() {
    for (Followed& source : sources_) settle(source);
    for (const auto& [start, end] : spans_.all())
      emit(TimeVerdict::Span, Value::of_int(start), Value::of_int(end));
    spans_.clear();
    progress_.watermarks.resize(sources_.size());
    for (size_t i = 0; i < sources_.size(); ++i) report_splits(i);
  }

  /// Until it has a record, a split is as far as an earlier run has left it.
  const SourceTime& time_of(size_t source, size_t index, const Split& split) const {
    if (split.begun || earlier_.empty()) return split.time;
    const auto earlier = earlier_.find(key_of(source, index));
    return earlier == earlier_.end() ? split.time : earlier->second.time;
  }

  void report_splits(size_t watched) {
    const size_t source = component_.watched_sources[watched];
    const bool guides = environment_.plan.components[environment_.spouts[source].component].timed_by ==
                        component_.keeps_time_for;
    const std::shared_ptr<const std::vector<Duration>>& silences = progress_.rounds[watched].silences;
    std::vector<Split>& splits = sources_[watched].splits;
    std::vector<SplitWatermark>& told = progress_.watermarks[watched];
    splits.resize(std::max(splits.size(), silences ? silences->size() : 0));
    told.resize(splits.size());
    for (size_t index = 0; index < splits.size(); ++index) {
      const auto& [confirmed, unconfirmed] = time_of(source, index, splits[index]);
      splits[index].ended = silences && index < silences->size() && (*silences)[index] == Source::kForever;
      const SplitWatermark watermark{confirmed.time, confirmed.position, unconfirmed.time};
      if (std::exchange(told[index], watermark) != watermark && guides)
        environment_.sources[source].note_time(
            index, confirmed.time == kBeforeAllTime ? unconfirmed.time : confirmed.time);
    }
  }

  Marker progress(bool /*idle*/) override { return progress_; }

  void save_work(StateWriter& state) override {
    std::map<std::string, Split> all = earlier_;
    for (size_t i = 0; i < sources_.size(); ++i) {
      const size_t source = component_.watched_sources[i];
      for (size_t index = 0; index < sources_[i].splits.size(); ++index) {
        Split split = sources_[i].splits[index];
        split.earlier_place = place_of_mover(source, split);
        if (split.begun) all[key_of(source, index)] = std::move(split);
      }
    }
    state.put_count(all.size());
    for (const auto& [key, split] : all) {
      state.put_bytes(key);
      state.put_int(split.time.confirmed.time);
      state.put_int(split.time.unconfirmed.time);
      state.put_value(Value::of_text(split.earlier_place));
      state.put_count(split.late_in_a_row);
    }
  }

  void restore_work(StateReader& state, bool /*ended*/) override {
    for (size_t count = state.length(); count > 0; --count) {
      const std::string key(state.bytes());
      Split split;
      for (int64_t* time : {&split.time.confirmed.time, &split.time.unconfirmed.time}) {
        *time = state.integer();
        ByteReader::require(*time == kBeforeAllTime || is_time(Value::of_int(*time)));
      }
      split.earlier_place = repair_utf8(to_text(state.value()));
      split.late_in_a_row = state.count();
      if (split.earlier_place.empty()) split.earlier_place = "a record of an earlier run";
      // The task that followed it last has the latest.
      const auto times = [](const Split& each) {
        return std::tuple(each.time.confirmed.time, each.time.unconfirmed.time, each.late_in_a_row);
      };
      if (Split& known = earlier_[key]; times(split) >= times(known)) known = std::move(split);
    }
  }

  const WindowSpec& window_;
  Frontier frontier_;
  SourceOrder order_;
  /// By watched source.
  std::vector<Followed> sources_;
  /// The splits of earlier runs that have had no record in this one, by key.
  std::map<std::string, Split> earlier_;
  /// Those that have not been told yet.
  TimeSpans spans_;
  Marker progress_;
  bool warned_ = false;
  std::vector<Message> received_;
};

}  // namespace

std::unique_ptr<Task> make_timekeeper_task(Environment& environment, size_t component, size_t index) {
  return std::make_unique<TimekeeperTask>(environment, component, index);
}

}  // namespace storm
