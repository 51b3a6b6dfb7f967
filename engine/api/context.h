#pragma once

#include <memory>
#include <string>

#include "engine/api/child_context.h"
#include "engine/api/clock.h"
#include "engine/api/offered_work.h"
#include "engine/api/run_settings.h"
#include "engine/api/setup.h"
#include "engine/api/source.h"

namespace storm {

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

  const std::string& component_id() const { return facts_.component_id; }
  size_t task_index() const { return facts_.task_index; }
  size_t task_count() const { return facts_.task_count; }
  const RunSettings& settings() const { return facts_.settings; }
  const Clock& clock() const { return facts_.clock; }
  Instant now() const { return facts_.clock.now(); }

  /// Sends the record to the stream `errors` if that is read, else skips it if the run says so, else
  /// throws a RunError. The plan must say that it `rejects`.
  virtual void reject(const BadRecord& bad) = 0;
  /// One line on stderr. Of the same `topic`, only the component's first is shown.
  virtual void warn(std::string_view topic, const std::string& message) = 0;

  /// The same for what is worth knowing but no fault.
  virtual void note(std::string_view topic, const std::string& message) = 0;
  /// `file:line: `, or nothing if the row stems from no one record.
  virtual std::string place_of(Origin origin) const = 0;
  /// For a row that is being processed: an origin that still names its record once the row has been acked.
  virtual Origin lasting(Origin origin) const = 0;
  /// One line on stderr, under the task's name.
  virtual void log(const std::string& line) = 0;
  /// Logs the line, and tells the run's status that the task has lost its broker or has it back. The line has
  /// no key, row or secret in it.
  virtual void report_broker(bool is_up, const std::string& line) = 0;
  /// For the stats.
  virtual void count_late(uint64_t tuples) = 0;
  virtual void count_spilled(uint64_t rows) = 0;

  /// Lets a thread with nothing to do take the work. There may be none, so the task finishes it when it needs
  /// the result.
  virtual void offer(std::shared_ptr<OfferedWork> work) = 0;
  /// Whether the run has been interrupted or has failed. Only work that might never pause, such as a script,
  /// need ask.
  virtual bool stopping() const = 0;

  virtual Setup& setup() = 0;
  virtual ChildContext& for_child() = 0;

 protected:
  struct Facts {
    const std::string& component_id;
    size_t task_index;
    size_t task_count;
    const RunSettings& settings;
    const Clock& clock;
  };

  explicit Context(const Facts& facts) : facts_(facts) {}

 private:
  Facts facts_;
};

}  // namespace storm
