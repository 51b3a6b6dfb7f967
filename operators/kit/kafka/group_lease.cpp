#include "operators/kit/kafka/group_lease.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <sstream>
#include <thread>

#include "engine/base/text.h"
#include "operators/kit/kafka/consumer.h"

namespace storm::kafka {
namespace {

using LeaseClock = std::chrono::steady_clock;

constexpr Duration kRenewal = std::chrono::seconds(1);
constexpr Duration kTerm = std::chrono::seconds(10);
/// Of two runs that have both found it free, the later to write has it. So long, and twice as long as its own
/// write has taken, a run gives the other to do so.
constexpr Duration kSettling = std::chrono::milliseconds(50);

/// A process, as a note names it.
struct Holder {
  /// The same for processes that see each other's numbers.
  uint64_t machine = 0;
  pid_t pid = 0;

  static Holder self() {
    struct stat space{};
    stat("/proc/self/ns/pid", &space);
    const std::string boot = read_file("/proc/sys/kernel/random/boot_id");
    return {XXH3_64bits_withSeed(boot.data(), boot.size(), space.st_ino), getpid()};
  }

  bool operator==(const Holder&) const = default;
};

class GroupLease final : public Lease {
 public:
  GroupLease(Endpoint endpoint, const Topics& topics, std::string group, std::string component, Log log)
      : endpoint_(std::move(endpoint)),
        group_(std::move(group)),
        component_(std::move(component)),
        log_(std::move(log)),
        consumer_(endpoint_, notes_group()),
        places_(consumer_.client().reach(topics)) {
    std::erase_if(places_, [](const TopicPartition& place) { return place.partition > 0; });
  }

  bool try_take() override {
    try {
      if (!is_free()) return false;
      const LeaseClock::time_point begun = LeaseClock::now();
      write_note();
      std::this_thread::sleep_for(kSettling + 2 * (LeaseClock::now() - begun));
      if (has_rival(consumer_.committed(places_, kPatience))) return false;
    } catch (const RequestError& error) {
      // While the brokers are away, the holder cannot renew it.
      unchanged_since_ = LeaseClock::now();
      if (has_seen_rival_) return false;
      log_(LogEntry::labelled(Severity::Warning, component_,
                              fmt::format("cannot use the group {}, so a second run would not stand by: {}",
                                          quote(notes_group()), error.what())));
    }
    renewer_ = std::jthread(std::bind_front(&GroupLease::keep_renewing, this));
    return true;
  }

  bool has_met_live_run() const override { return has_met_live_run_; }

  std::optional<std::string> loss() const override {
    if (!is_lost_) return std::nullopt;
    return fmt::format(
        "another run has taken over the group {} from {}, as when this one is not heard of for {}",
        quote(group_), quote(component_), format_duration(kTerm));
  }

 private:
  std::string notes_group() const { return group_ + ".storm-run-lease"; }

  bool has_rival(const Commits& notes) const {
    return std::ranges::any_of(notes, [&](const auto& note) {
      Holder holder;
      if (!(std::istringstream(note.second.metadata) >> holder.machine >> holder.pid) || holder == self_)
        return false;
      return holder.machine != self_.machine || holder.pid <= 0 || kill(holder.pid, 0) == 0 || errno != ESRCH;
    });
  }

  bool is_free() {
    consumer_.client().take_news();
    const Commits notes = consumer_.committed(places_, has_seen_rival_ ? kRenewal : kLongestGroupLookup);
    has_met_live_run_ = has_met_live_run_ || (has_seen_rival_ && notes != last_seen_);
    if (!has_rival(notes)) return true;
    has_seen_rival_ = true;
    if (std::exchange(last_seen_, notes) != notes) unchanged_since_ = LeaseClock::now();
    return LeaseClock::now() - unchanged_since_ >= kTerm;
  }

  void write_note() { write(fmt::format("{} {} {}", self_.machine, self_.pid, ++renewals_)); }

  void write(const std::string& note) const {
    Commits notes;
    for (const TopicPartition& place : places_) notes[place] = {Committed::kPastAll, note};
    consumer_.commit(notes);
  }

  void keep_renewing(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any pause;
    for (bool is_heard = true; !is_lost_;) {
      const bool ends = pause.wait_for(lock, stop, kRenewal, [&] { return stop.stop_requested(); });
      if (is_heard || !ends) is_heard = renew(ends);
      if (ends) return;
    }
  }

  /// Or withdraws it. False if the brokers are away.
  bool renew(bool withdraws) try {
    consumer_.client().take_news();
    is_lost_ = has_rival(consumer_.committed(places_, kRenewal));
    if (!is_lost_) withdraws ? write("") : write_note();
    return true;
  } catch (const RequestError&) {
    return false;
  }

  Endpoint endpoint_;
  std::string group_;
  std::string component_;
  Log log_;
  Consumer consumer_;
  /// The first partition of each topic.
  std::vector<TopicPartition> places_;
  Holder self_ = Holder::self();
  uint64_t renewals_ = 0;
  bool has_seen_rival_ = false;
  bool has_met_live_run_ = false;
  Commits last_seen_;
  LeaseClock::time_point unchanged_since_;
  std::atomic<bool> is_lost_ = false;
  /// Last, so that it is waited for first.
  std::jthread renewer_;
};

}  // namespace

LeasePlan plan_lease(const Endpoint& endpoint, const Topics& topics, const std::string& group,
                     const std::string& component) {
  const std::string what = topics.describe();
  return {
      "the group " + quote(group), fmt::format("{}.{:08x}", group, XXH32(what.data(), what.size(), 0)),
      [=](const Log& log) { return std::make_unique<GroupLease>(endpoint, topics, group, component, log); }};
}

}  // namespace storm::kafka
