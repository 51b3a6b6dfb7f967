#pragma once

#include <sys/types.h>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/runtime/output/sink_writer.h"

namespace storm {

/// The outputs of a run. A file stays as it was, or absent, until it is given a row or the run succeeds.
/// Tasks may use what `open` and `open_files` give. The methods here are for the driver's own thread.
class Sinks {
 public:
  explicit Sinks(int stdout_fd, WriteAll write_stdout = write_all)
      : stdout_fd_(stdout_fd), write_stdout_(std::move(write_stdout)) {}
  ~Sinks();

  /// By the id of the component that writes each.
  using FileMarks = std::map<std::string, OutputMark>;

  /// No path means stdout.
  Sink& open(const std::optional<std::string>& path, const std::string& component);
  /// See Setup::open_files. If they are spared, nothing is written.
  std::unique_ptr<FileSinks> open_files(const std::string& folder, const std::string& pattern,
                                        const std::string& component, bool is_spared);
  void will_read(const std::string& path);
  /// For a file that is written only after the run, when a mistake in its name would cost the whole run,
  /// an input or its results.
  void will_write(const std::string& path);
  /// Has a component add to what it wrote in an earlier run. Throws if its file no longer holds that.
  void continue_from(const std::string& component, const OutputMark& mark);
  /// Before it is opened: a component's file keeps the lines that an earlier process has finished.
  void keep_whole_lines(const std::string& component) { keep_lines_.insert(component); }
  /// Once all are opened. Throws if one of them is also an input.
  void begin();

  /// Of the regular files.
  FileMarks file_marks() const;
  /// How much each output has been given.
  std::vector<uint64_t> sizes() const;
  /// Waits until so much is written and, if `durable`, on the disk. False if a write has failed. Any thread
  /// may call it.
  bool await(const std::vector<uint64_t>& sizes, bool durable) const;

  /// Readable once a write has failed.
  int failure_fd() const { return failed_.fd(); }
  /// Stdout, if it is in use and a pipe: `poll` then tells when its reader has gone.
  std::optional<int> stdout_pipe() const;

  /// Throws if a write has failed, unless that was stdout being closed; then gives true.
  bool check();
  /// Waits until all is written, then checks. If the run has `succeeded`, files that got no row are replaced
  /// too.
  bool close(bool succeeded = true);

 private:
  using FileId = std::pair<dev_t, ino_t>;

  struct OpenSink {
    std::optional<std::string> path;
    std::string component;
    FileDescriptor file;
    std::unique_ptr<SinkWriter> writer;

    std::string name() const { return path.value_or("stdout"); }
    /// It is a regular file that the run may replace.
    bool is_own_file() const;
  };

  /// Opens a file for writing without changing it.
  FileDescriptor claim(const std::string& path);
  void note_written(int fd, const std::string& name);
  /// See FileSet::Terms::claim. Any thread may call it.
  void claim_late(int fd, const std::string& path, bool existed);

  int stdout_fd_;
  WriteAll write_stdout_;
  std::set<std::string> keep_lines_;
  Event failed_;
  std::vector<OpenSink> opened_;
  std::set<FileId> inputs_;
  /// The regular files among the outputs, with their names.
  std::map<FileId, std::string> written_;
  /// Made by opening them, and removed again unless the run writes them: each name's resolved path.
  std::map<std::string, std::string> created_;
  /// The resolved paths of the files that tasks have come to write, and of new ones for `will_write`.
  std::set<std::string> claimed_late_;
  std::mutex late_mutex_;
};

}  // namespace storm
