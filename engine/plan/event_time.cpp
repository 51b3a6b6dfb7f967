#include "engine/plan/event_time.h"

#include <algorithm>

#include "engine/plan/placement.h"
#include "engine/plan/provenance.h"

namespace storm {
namespace {

/// Each hears from every sending task, so more would cost more than they share out.
constexpr size_t kMostTimekeeperTasks = 8;

template <typename T>
void insert_sorted(std::vector<T>& list, const T& item) {
  const auto place = std::ranges::lower_bound(list, item);
  if (place == list.end() || *place != item) list.insert(place, item);
}

bool has_lag(const Component& bolt) {
  return bolt.window() && bolt.window()->lag;
}

class EventTimePlanner {
 public:
  explicit EventTimePlanner(Plan& plan) : plan_(plan), provenances_(plan), count_(plan.components.size()) {}

  void plan() {
    number_sources();
    for (size_t index = 0; index < count_; ++index) {
      if (const std::optional<size_t> earlier = at(index).start_after) watch_everywhere(*earlier);
      plan_order(index);
      if (at(index).window() && at(index).window()->time && !at(index).combines_for) plan_times(index);
    }
    share_out_ordinal_bits();
  }

 private:
  /// Of the bolts on one way that multiply rows, each has lower bits than the one before.
  void share_out_ordinal_bits() {
    const auto numbers = [&](size_t index) {
      return at(index).as_bolt.multiplies && at(index).is_waited_for;
    };
    std::vector<int> levels(count_);
    for (size_t index = 0; index < count_; ++index) {
      for (const size_t input : at(index).inputs)
        levels[index] = std::max(levels[index], levels[plan_.edges[input].from]);
      if (numbers(index)) ++levels[index];
    }
    const int deepest = std::ranges::max(levels);
    for (size_t index = 0; index < count_; ++index) {
      if (!numbers(index)) continue;
      const int bits = Origin::kOrdinalBits / deepest;
      at(index).ordinal_bits = {(deepest - levels[index]) * bits, bits};
    }
  }

  /// Whether they have passed only built-in bolts without state, which hold no row back.
  bool is_straight(const Provenance& rows) {
    for (size_t index = 0; index < rows.passed.size(); ++index) {
      if (rows.passed[index] && (at(index).traits().keeps == Keeps::Variables ||
                                 at(index).traits().keeps == Keeps::Foreign || at(index).keying()))
        return false;
    }
    return !rows.sources.empty();
  }

  Component& at(size_t index) { return plan_.components[index]; }
  Provenance data_into(size_t bolt) {
    return provenances_.into(at(bolt), [](const Edge& /*edge*/) { return true; });
  }

  void number_sources() {
    for (size_t index = 0; index < count_; ++index) {
      at(index).is_source = at(index).is_spout();
      if (!has_lag(at(index))) continue;
      for (const auto& [source, optional] : data_into(index).sources) at(source).is_source = true;
    }
    for (Component& component : plan_.components) {
      if (component.is_source)
        component.first_source = std::exchange(plan_.sources, plan_.sources + component.tasks);
    }
  }

  void add_tasks_of(size_t source, std::vector<size_t>& list) {
    for (size_t task = 0; task < at(source).tasks; ++task)
      insert_sorted(list, at(source).first_source + task);
  }

  void watch_everywhere(size_t source) {
    const std::vector<bool> reached = plan_.downstream_of(source);
    for (size_t index = source; index < count_; ++index) {
      if (index == source || reached[index]) add_tasks_of(source, at(index).watched_sources);
    }
  }

  /// Has the rounds of the rows' sources travel on every way to the bolt.
  void watch_up_to(size_t bolt, const Provenance& rows) {
    std::vector<bool> leads_there(bolt + 1);
    leads_there[bolt] = true;
    for (size_t index = bolt + 1; index-- > 0;) {
      for (const size_t input : at(index).inputs) {
        if (leads_there[index]) leads_there[plan_.edges[input].from] = true;
      }
      if (index < rows.passed.size() && rows.passed[index]) at(index).is_waited_for = true;
    }
    for (const auto& [source, optional] : rows.sources) {
      const std::vector<bool> reached = plan_.downstream_of(source);
      for (size_t index = source; index <= bolt && at(source).is_source; ++index) {
        if (leads_there[index] && (index == source || reached[index]))
          add_tasks_of(source, at(index).watched_sources);
      }
    }
  }

  void wait_for_rounds(size_t bolt, const Provenance& rows) {
    watch_up_to(bolt, rows);
    for (const auto& [source, optional] : rows.sources) {
      if (at(source).is_source) add_tasks_of(source, at(bolt).ordered_sources);
    }
  }

  void read_at_least(const Provenance& rows, Reading reading) {
    for (const auto& [source, optional] : rows.sources)
      at(source).reading = std::max(at(source).reading, reading);
  }

  void plan_order(size_t index) {
    Component& bolt = at(index);
    // What a buffer gives is a source of its own, whose order must not depend on chance.
    if (bolt.as_bolt.emits == Emits::Buffered && bolt.is_source) bolt.as_bolt.needs_order = true;
    const Provenance rows = data_into(index);
    const bool keeps_order = bolt.shows_order && bolt.tasks == 1 && is_straight(rows);
    if (keeps_order) bolt.as_bolt.needs_order = true;
    if (!bolt.as_bolt.needs_order) return;
    if (rows.forked) wait_for_rounds(index, rows);
    if (bolt.keying() || bolt.is_source || keeps_order) read_at_least(rows, Reading::WholeFiles);
  }

  void plan_times(size_t bolt) {
    const WindowSpec window = *at(bolt).window();
    const Provenance rows = data_into(bolt);
    if (window.lag || window.shape == WindowSpec::Shape::Ordered) read_at_least(rows, Reading::ByTime);
    if (window.lag) add_timing_sources(bolt, rows);

    std::vector<size_t> shared;
    for (const size_t input : std::vector(at(bolt).inputs)) {
      const Edge edge = plan_.edges[input];
      const bool is_timed = window.ends_together || (window.lag && !provenances_.of(edge).sources.empty());
      if (edge.signals || !is_timed) continue;
      // On a cluster nothing can send to a spout, so its combiner is told by a timekeeper beside it.
      if (plan_.is_combined(edge) && plan_.sender_of(edge).is_spout()) {
        add_timekeeper(bolt, {input}, at(edge.from).combines_for);
      } else {
        shared.push_back(input);
      }
    }
    if (!shared.empty()) add_timekeeper(bolt, shared, std::nullopt);
  }

  void add_timing_sources(size_t bolt, const Provenance& rows) {
    watch_up_to(bolt, rows);
    for (const auto& [index, optional] : rows.sources) {
      Component& source = at(index);
      source.timed_by = source.timed_by.value_or(bolt);
      for (size_t task = 0; task < source.tasks; ++task)
        at(bolt).timing_sources.push_back({source.first_source + task, index, optional});
      if (const std::optional<Duration> idle = at(bolt).window()->idle)
        insert_sorted(source.idle_periods, *idle);
    }
  }

  /// For these edges into the bolt.
  void add_timekeeper(size_t bolt, const std::vector<size_t>& inputs, std::optional<size_t> runs_in) {
    const size_t keeper = plan_.components.size();
    const Schema verdicts{{{"kind", FieldType::Int}, {"first"}, {"second"}}};
    plan_.components.push_back({.id = at(bolt).id,
                                .spec = at(bolt).spec,
                                .place = at(bolt).place,
                                .as_bolt = {.streams = {{"verdicts", verdicts}}, .window = at(bolt).window()},
                                .hidden = true,
                                .keeps_time_for = bolt,
                                .runs_in = runs_in});
    const GroupingType beside = runs_in ? GroupingType::Forward : GroupingType::All;
    bool stamped = false;
    for (const size_t input : inputs) {
      const Edge edge = plan_.edges[input];
      const size_t taker = plan_.is_combined(edge) ? edge.from : bolt;
      const Edge feed = taker == bolt ? edge : plan_.feed_of(edge);
      const Provenance& rows = provenances_.of(feed);
      stamped = stamped || rows.stamped;
      connect({.from = feed.from,
               .stream = feed.stream,
               .to = keeper,
               .input = at(keeper).time_inputs.size(),
               .grouping = {.type = beside},
               .stamped = rows.stamped,
               .time_field = at(bolt).window()->time->positions[edge.input]});
      if (!has_lag(at(bolt))) continue;
      wait_for_rounds(taker, rows);
      for (const auto& [source, optional] : rows.sources) add_tasks_of(source, at(keeper).watched_sources);
      if (taker != bolt) send_verdicts(keeper, taker, beside, false);
    }
    send_verdicts(keeper, bolt, GroupingType::All, stamped);

    Component& timekeeper = at(keeper);
    timekeeper.ordered_sources = timekeeper.watched_sources;
    timekeeper.tasks = runs_in
                           ? at(*runs_in).tasks
                           : std::clamp<size_t>(timekeeper.watched_sources.size(), 1, kMostTimekeeperTasks);
    timekeeper.executors = runs_in ? at(*runs_in).executors : split_tasks(timekeeper.tasks, timekeeper.tasks);
  }

  void send_verdicts(size_t keeper, size_t receiver, GroupingType grouping, bool stamped) {
    size_t input = 0;
    for (const size_t edge : at(receiver).inputs) input = std::max(input, plan_.edges[edge].input + 1);
    at(receiver).verdict_input = input;
    connect(
        {.from = keeper, .to = receiver, .input = input, .grouping = {.type = grouping}, .stamped = stamped});
  }

  void connect(Edge edge) {
    at(edge.from).time_outputs.push_back(plan_.edges.size());
    at(edge.to).time_inputs.push_back(plan_.edges.size());
    plan_.edges.push_back(std::move(edge));
  }

  Plan& plan_;
  Provenances provenances_;
  /// Of the components before the timekeepers.
  size_t count_;
};

}  // namespace

void plan_event_time(Plan& plan) {
  EventTimePlanner(plan).plan();
}

}  // namespace storm
