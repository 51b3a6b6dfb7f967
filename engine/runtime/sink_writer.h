#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "engine/api/context.h"
#include "engine/data/file_descriptor.h"

namespace storm {

/// Has the contract of write_all.
using WriteAll = std::function<bool(int fd, std::string_view bytes)>;

/// How far an output is.
struct OutputMark {
  uint64_t bytes = 0;
  /// The last few of them, by which to know the file again.
  std::string tail;
};

/// Writes to a descriptor on a thread of its own, so that a slow reader holds no pool thread.
class SinkWriter final : public Sink {
 public:
  /// After a failed write it raises `failed` and drops all further text.
  SinkWriter(int fd, const Event& failed, WriteAll write);
  ~SinkWriter() override { close(); }

  void write(std::string text) override;
  Work room() override;
  bool is_terminal() const override;
  bool continues() const override { return continues_; }

  /// Of all that it has been given.
  OutputMark mark() const;
  /// Before the first write: the file has that much already.
  void continue_from(OutputMark mark);
  /// Waits until so much is written. False if a write has failed.
  bool await(uint64_t bytes);

  /// Waits until all is written.
  void close();
  /// The errno of the write that failed, or 0.
  int error() const { return error_; }

 private:
  void write_until_closed();

  int fd_;
  const Event& failed_;
  WriteAll write_;
  std::atomic<int> error_ = 0;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  OutputMark given_;
  uint64_t written_bytes_ = 0;
  std::condition_variable has_written_;
  std::vector<std::string> waiting_;
  size_t waiting_bytes_ = 0;
  bool closed_ = false;
  bool continues_ = false;
  /// The event is lowered while the flag is set.
  std::atomic<bool> full_ = false;
  Event has_room_;
  std::thread thread_;
};

}  // namespace storm
