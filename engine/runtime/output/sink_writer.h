#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "engine/api/context.h"
#include "engine/base/file_descriptor.h"
#include "engine/runtime/output/compression.h"

namespace storm {

/// Has the contract of write_all.
using WriteAll = std::function<bool(int fd, std::string_view bytes)>;

/// How far an output is.
struct OutputMark {
  uint64_t bytes = 0;
  /// The last few of them, by which to know the file again.
  std::string tail;

  void extend(std::string_view more);
  /// Throws a RunError unless the file still holds what the component has written.
  void require_in(const std::string& path, const std::string& component) const;

  void save(ByteWriter& state) const;
  static OutputMark read(ByteReader& state);
};

/// Writes to a descriptor on a thread of its own, so that a slow reader holds no pool thread.
class SinkWriter final : public Sink {
 public:
  struct Target {
    int fd;
    WriteAll write = write_all;
    /// It is a regular file, whose content goes when the first row comes.
    bool replaces = false;
    Compression compression = Compression::None;
  };

  /// After a failed write it raises `failed` and drops all further text.
  SinkWriter(Target target, const Event& failed);
  ~SinkWriter() override { close(); }

  void write(std::string text) override;
  void write_heading(std::string text) override;
  Coroutine room() override;
  bool is_terminal() const override;
  bool continues() const override { return continues_; }

  /// Before the first write: the file has that much already, which stays.
  void continue_from(OutputMark mark);
  /// The bytes of text that it has been given in this run.
  uint64_t given() const;
  /// Waits until so much of that is written. False if a write has failed.
  bool await(uint64_t bytes);
  /// Of the output once all that it has been given is in it. If that is compressed, it waits until then.
  OutputMark mark();

  /// Replaces the file even if no row has come.
  void commit();
  bool is_committed() const;
  /// Waits until all is written.
  void close();
  /// The errno of the write that failed, or 0.
  int error() const { return error_; }

 private:
  bool is_compressed() const { return target_.compression != Compression::None; }
  void take(std::string text, bool commits);
  void write_until_closed();
  void cut_back(uint64_t size);
  /// Gives the bytes that it wrote.
  std::string put_compressed(const std::vector<std::string>& texts);
  void put(std::string_view bytes);
  void fail(int error);

  Target target_;
  const Event& failed_;
  std::atomic<int> error_ = 0;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  OutputMark mark_;
  uint64_t kept_bytes_ = 0;
  uint64_t given_bytes_ = 0;
  uint64_t awaited_bytes_ = 0;
  uint64_t written_bytes_ = 0;
  std::condition_variable has_written_;
  std::vector<std::string> waiting_;
  size_t waiting_bytes_ = 0;
  bool committed_ = !target_.replaces;
  bool closed_ = false;
  bool gathers_ = false;
  bool continues_ = false;
  /// The event is lowered while the flag is set.
  std::atomic<bool> full_ = false;
  Event has_room_;
  std::thread thread_;
};

}  // namespace storm
