#pragma once

#include <any>
#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <typeindex>

#include "engine/api/coroutine.h"
#include "engine/tuple/bytes.h"

namespace storm {

class Transaction;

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
  virtual Coroutine room() = 0;
  virtual bool is_terminal() const = 0;
  /// It holds what an earlier run wrote.
  virtual bool continues() const { return false; }
};

/// Many files that one component writes, more than may be open at once. Any task may call it, and a failure
/// is a RunError.
class FileSinks {
 public:
  virtual ~FileSinks() = default;

  /// By its path from their folder. It holds the text for a while.
  virtual Sink& file(const std::string& name) = 0;
  /// All that is held.
  virtual void write_out() = 0;
  /// How far each file is, once that is on the disk.
  virtual void save(ByteWriter& state) = 0;
  /// Cuts the files back to that.
  virtual void restore(ByteReader& state) = 0;
};

/// How the bolts downstream need a spout's files to be read.
enum class Reading : uint8_t {
  Anyhow,
  /// Each by one task, from its start.
  WholeFiles,
  /// So, and each as a split: see Source::time_of.
  ByTime,
};

/// What a task needs to get ready: its place in the topology, its files, and what it shares with the other
/// tasks of its component. Only constructors may open, claim or share.
class Setup {
 public:
  virtual ~Setup() = default;

  /// The component's `cost`: the time that a tuple is said to take. 0 in a simulation, which spends it
  /// itself.
  virtual Duration cost() const = 0;
  /// Of a spout.
  virtual Reading reading() const = 0;
  /// Of a bolt: whether one downstream waits for the rounds of the rows that it passes on.
  virtual bool is_waited_for() const = 0;
  /// Of a keyed bolt with no `memory`: what all its tasks together may hold.
  virtual size_t memory_share() const = 0;
  /// How many threads may do what it offers, its own included.
  virtual size_t threads() const = 0;

  /// The tasks that read one of its direct streams: of the smallest receiver, or none if it has no receiver.
  virtual std::optional<size_t> direct_receivers(size_t stream) const = 0;
  /// The tasks of the component with this id, if there is one.
  virtual std::optional<size_t> task_count_of(std::string_view id) const = 0;

  /// A file is left as it is until it is written to; no path means stdout.
  virtual Sink& open_sink(const std::optional<std::string>& path) = 0;
  /// Of files under a folder, which is made if need be. They are compressed as the `pattern` of their names
  /// promises.
  virtual std::unique_ptr<FileSinks> open_files(const std::string& folder, const std::string& pattern) = 0;
  /// Refuses the run if it would also write this file.
  virtual void will_read(const std::string& path) = 0;
  virtual ReadProgress& read_progress() = 0;
  /// Null unless the run saves state and a sink's Destination asks for one.
  virtual Transaction* transaction() = 0;

  /// The one object of this type that all tasks of the component share, made by the first to ask.
  template <typename T, typename... Args>
  std::shared_ptr<T> shared(Args&&... args) {
    std::any& slot = shared_objects()[typeid(T)];
    if (!slot.has_value()) slot = std::make_shared<T>(std::forward<Args>(args)...);
    return std::any_cast<std::shared_ptr<T>>(slot);
  }

  using SharedObjects = std::map<std::type_index, std::any>;

 private:
  virtual SharedObjects& shared_objects() = 0;
};

}  // namespace storm
