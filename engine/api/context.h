#pragma once

#include <any>
#include <atomic>
#include <cstdint>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <typeindex>
#include <vector>

#include "engine/api/source.h"
#include "engine/api/tracker.h"
#include "engine/api/wiring.h"
#include "engine/api/work.h"
#include "engine/data/units.h"

namespace storm {

enum class Format : uint8_t { Table, Tsv, Json, Csv, Lines };

/// By Format.
inline const std::vector<std::string>& format_names() {
  static const std::vector<std::string> kNames = {"table", "tsv", "json", "csv", "lines"};
  return kNames;
}

/// What a reader is to read.
struct InputPath {
  static constexpr std::string_view kStdin = "-";

  std::string path;
  /// Set if `path` is a glob: the folder that a relative one starts from, whose name is no pattern.
  std::optional<std::string> glob_from;
};

/// What the command line says about a run.
struct RunSettings {
  /// By the id of each reader.
  std::map<std::string, std::vector<InputPath>> inputs;
  /// Of stdout.
  std::optional<Format> format;
  std::optional<std::string> encoding;
  bool skip_bad_records = false;
  uint64_t seed = 0;
  /// The run saves checkpoints, so its spouts must be able to go on from where they were.
  bool saves_state = false;
};

/// How far the readers are, in bytes of the files as stored. Pipes are left out.
struct ReadProgress {
  std::atomic<uint64_t> done = 0;
  std::atomic<uint64_t> total = 0;
};

/// Where results go. Any task may write, and one call's text is never interleaved with another's.
class Sink {
 public:
  virtual ~Sink() = default;

  /// Takes the text without waiting for it to be written.
  virtual void write(std::string text) = 0;
  /// The same for text that holds no row, such as a lone header, for which a file is not yet replaced.
  virtual void write_heading(std::string text) { write(std::move(text)); }
  /// Pauses while too much is waiting to be written.
  virtual Work room() = 0;
  virtual bool is_terminal() const = 0;
  /// It holds what an earlier run wrote.
  virtual bool continues() const { return false; }
};

struct BadRecord {
  Origin origin;
  std::string record;
  std::string cause;
  /// A way out besides skipping it, such as "name the encoding with --encoding".
  std::string remedy;
};

/// All that a task knows of the world: it has no clock, random seed or output of its own.
class Context {
 public:
  virtual ~Context() = default;

  virtual const std::string& component_id() const = 0;
  virtual size_t task_index() const = 0;
  virtual size_t task_count() const = 0;
  /// The component's `cost`: the time that a tuple is said to take. 0 in a simulation, which spends it
  /// itself.
  virtual Duration cost() const = 0;
  virtual bool is_simulated() const = 0;
  /// Of a spout: whether windows downstream close by the times in its records.
  virtual bool closes_windows() const = 0;
  /// The tasks that read one of its direct streams: of the smallest receiver, or none if it has no receiver.
  virtual std::optional<size_t> direct_receivers(size_t stream) const = 0;
  virtual const RunSettings& settings() const = 0;
  virtual Instant now() const = 0;
  /// The time of day at which the run began, since 1970.
  virtual Duration epoch() const = 0;
  /// The tasks of the component with this id, if there is one.
  virtual std::optional<size_t> task_count_of(std::string_view id) const = 0;
  /// Lets a thread with nothing to do run some deferred work, from the task's next pause on. The task waits
  /// for the work when it needs the result, which runs it then if no thread has.
  virtual void offer(std::shared_future<void> work) = 0;
  /// Keeps a core busy for this long.
  virtual void burn(Duration time) const = 0;
  /// Whether the run has been interrupted or has failed. Only work that might never pause, such as a script,
  /// need ask.
  virtual bool stopping() const = 0;
  /// For Bolt::flush: no checkpoint of this run comes after the one that is due.
  virtual bool at_last_checkpoint() const = 0;

  /// Sends the record to the stream `errors` if that is read, else skips it if the run says so, else
  /// throws a RunError. The plan must say that it `rejects`.
  virtual void reject(const BadRecord& bad) = 0;
  /// One line on stderr. Of the same `topic`, only the component's first is shown.
  virtual void warn(std::string_view topic, const std::string& message) = 0;

  /// The same for what is worth knowing but no fault.
  virtual void note(std::string_view topic, const std::string& message) = 0;
  /// `file:line: `, or nothing if the row stems from no one record.
  virtual std::string place_of(Origin origin) const = 0;
  /// For the stats.
  virtual void count_late(uint64_t tuples) = 0;
  virtual void count_spilled(uint64_t rows) = 0;

  // For operators whose work is done by a child process.
  virtual Tracker& tracker() = 0;
  virtual Wiring wiring() const = 0;
  /// Emits a row and routes it at once, which is slow, to give the tasks that get it. A direct stream's row
  /// goes to `receiver` alone.
  virtual std::vector<TaskId> send_now(size_t stream, std::span<const Value> row, Origin origin,
                                       std::optional<TaskId> receiver) = 0;
  /// One line on stderr, under the task's name.
  virtual void log(const std::string& line) = 0;
  /// For how long, in all, the task has been ready to go on but for a full queue downstream.
  virtual Duration held_back() const = 0;
  virtual void count_busy_elsewhere(Duration time) = 0;

  /// For constructors. A file is left as it is until it is written to; no path means stdout.
  virtual Sink& open_sink(const std::optional<std::string>& path) = 0;
  /// For constructors: refuses the run if it would also write this file.
  virtual void will_read(const std::string& path) = 0;
  virtual ReadProgress& read_progress() = 0;

  /// For constructors: the one object of this type that all tasks of the component share, made by the first
  /// to ask.
  template <typename T, typename... Args>
  std::shared_ptr<T> shared(Args&&... args) {
    if (!shared_slot().has_value()) shared_slot() = SharedObjects();
    std::any& slot = std::any_cast<SharedObjects&>(shared_slot())[typeid(T)];
    if (!slot.has_value()) slot = std::make_shared<T>(std::forward<Args>(args)...);
    return std::any_cast<std::shared_ptr<T>>(slot);
  }

 private:
  using SharedObjects = std::map<std::type_index, std::any>;

  virtual std::any& shared_slot() = 0;
};

}  // namespace storm
