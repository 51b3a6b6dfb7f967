#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "engine/api/context.h"
#include "engine/api/rows.h"
#include "operators/kit/formats/whole_records.h"
#include "operators/storm/java/jvm.h"

// What a task and its thread in the JVM say to each other. Each message has four bytes of length, most
// significant first. Link.java is the other end, and the runners there say what follows each kind.

namespace storm::java {

/// The task makes one at a time, and the next only after `Done`.
enum class Request : uint8_t { Open, Tuples, Tick, Settle, Save, Next, Close };

/// A message from the JVM has any number of these, and may come at any time.
enum class Reply : uint8_t { Done, At, Emit, Ack, Fail, Renew, Stdout, Stderr, Restarted, Failed };

class Link {
 public:
  /// Asks it to open the object with this key, in the surroundings of the task. `more` is laid over those.
  Link(Jvm& jvm, Context& context, const std::string& key, const nlohmann::json& more);

  int fd() const { return socket_.get(); }

  static ByteWriter begin(Request request);
  void send(const ByteWriter& request);
  /// It has not said `Done` for the last request.
  bool is_working() const { return is_working_; }

  /// The next that has come, whose details are then to be taken from `in`. It deals with text and failures
  /// itself, and throws a RunError for those.
  std::optional<Reply> next();
  ByteReader& in() { return in_; }
  /// Waits for the next reply on the caller's thread.
  void block() const;

  /// Pauses while stdout takes no more.
  Coroutine room() { return stdout_.room(); }
  void write_last_lines();
  /// Logs the stack, and gives its first line.
  std::string take_exception();

 private:
  bool receive();

  Context& context_;
  Sink& stdout_;
  FileDescriptor socket_;
  bool is_working_ = false;
  /// Begins with the message that `in_` is of, which takes so many bytes.
  std::string received_;
  size_t message_bytes_ = 0;
  ByteReader in_{""};
  /// Lines that have no end yet.
  std::string unprinted_;
  std::string unlogged_;
};

/// Writes the rows of one stream as tuples. That of an open one holds the whole record alone.
class TupleWriter {
 public:
  explicit TupleWriter(const Schema& schema) : records_(typed_records_of(schema)) {}

  void write(const Rows& rows, ByteWriter& out);

 private:
  std::optional<WholeRecords> records_;
  std::vector<const Value*> columns_;
};

}  // namespace storm::java
