#include "engine/runtime/output/sinks.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "engine/base/collect.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/runtime/output/file_set.h"

namespace storm {
namespace {

[[noreturn]] void cannot_write(const std::string& name, const std::string& reason) {
  throw RunError(fmt::format("cannot write {}: {}", name, reason));
}

/// Of a file that exists: the path without links.
std::string resolved_path(const std::string& path) {
  std::error_code error;
  const std::string resolved = std::filesystem::canonical(path, error);
  return error ? path : resolved;
}

}  // namespace

bool Sinks::OpenSink::is_own_file() const {
  struct stat status{};
  return path && !standard_fd_of(*path) && fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode);
}

Sinks::~Sinks() {
  for (const OpenSink& sink : opened_) {
    if (sink.writer->is_committed()) created_.erase(sink.name());
  }
  for (const auto& [name, resolved] : created_) unlink(resolved.c_str());
}

FileDescriptor Sinks::claim(const std::string& path) {
  if (const std::optional<int> standard = standard_fd_of(path))
    return FileDescriptor(fcntl(*standard, F_DUPFD_CLOEXEC, 0));
  const bool is_new = access(path.c_str(), F_OK) != 0;
  FileDescriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  if (!file) cannot_write(path, system_message());
  if (is_new) created_.emplace(path, resolved_path(path));
  note_written(file.get(), path);
  return file;
}

void Sinks::note_written(int fd, const std::string& name) {
  struct stat status{};
  if (fstat(fd, &status) != 0) cannot_write(name, system_message());
  if (S_ISREG(status.st_mode) && !written_.emplace(FileId(status.st_dev, status.st_ino), name).second) {
    cannot_write(name, "another output of the run goes there too");
  }
}

Sink& Sinks::open(const std::optional<std::string>& path, const std::string& component) {
  for (const OpenSink& other : opened_) {
    if (!path && !other.path) return *other.writer;
  }
  OpenSink sink{path, component, path ? claim(*path) : FileDescriptor()};
  if (!path) note_written(stdout_fd_, "stdout");
  SinkWriter::Target target{stdout_fd_, write_stdout_};
  if (path) target = {sink.file.get(), write_all, sink.is_own_file(), compression_promised_by(*path)};
  sink.writer = std::make_unique<SinkWriter>(target, failed_);
  if (target.replaces && keep_lines_.contains(component)) {
    if (const uint64_t kept = size_of_whole_part(sink.name(), target.compression))
      sink.writer->continue_from({kept});
  }
  return *opened_.emplace_back(std::move(sink)).writer;
}

std::unique_ptr<FileSinks> Sinks::open_files(const std::string& folder, const std::string& pattern,
                                             const std::string& component, bool is_spared) {
  return std::make_unique<FileSet>(FileSet::Terms{folder, pattern, component, is_spared,
                                                  keep_lines_.contains(component),
                                                  std::bind_front(&Sinks::claim_late, this)});
}

void Sinks::claim_late(int fd, const std::string& path, bool existed) {
  struct stat status{};
  if (fstat(fd, &status) != 0) cannot_write(path, system_message());
  const FileId id(status.st_dev, status.st_ino);
  // A new file may have the inode of one that has been removed since the run began.
  if (existed && inputs_.contains(id)) cannot_write(path, "it is also an input");
  const std::scoped_lock lock(late_mutex_);
  if ((existed && written_.contains(id)) || !claimed_late_.insert(resolved_path(path)).second)
    cannot_write(path, "another output of the run goes there too");
}

void Sinks::will_write(const std::string& path) {
  // A pipe's reader would take an opening and closing for the end.
  if (std::error_code absent; !std::filesystem::is_fifo(path, absent)) claim(path);
}

void Sinks::will_read(const std::string& path) {
  struct stat status{};
  const int result = path == InputPath::kStdin ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status);
  if (result == 0) inputs_.emplace(status.st_dev, status.st_ino);
}

void Sinks::continue_from(const std::string& component, const OutputMark& mark) {
  for (const OpenSink& sink : opened_) {
    if (sink.component != component || !sink.is_own_file()) continue;
    mark.require_in(sink.name(), component);
    if (mark.bytes > 0 && compression_found_in(sink.name()) != compression_promised_by(sink.name())) {
      throw RunError(
          fmt::format("cannot resume: the name {} calls for another compression than what {} has written "
                      "so far; rename the file, and change \"path\" to match",
                      sink.name(), quote(component)));
    }
    return sink.writer->continue_from(mark);
  }
  if (mark.bytes == 0) return;
  throw RunError(
      fmt::format("cannot resume: {} has written {} to a file, so it must go on with that \"path\"",
                  quote(component), count_of(mark.bytes, "byte")));
}

void Sinks::begin() {
  for (const auto& [id, name] : written_) {
    if (inputs_.contains(id)) cannot_write(name, "it is also an input");
  }
  std::erase_if(created_, [&](const auto& file) {
    if (std::ranges::count(opened_, file.first, &OpenSink::name) > 0) return false;
    claimed_late_.insert(file.second);
    return unlink(file.second.c_str()) == 0;
  });
}

Sinks::FileMarks Sinks::file_marks() const {
  FileMarks marks;
  for (const OpenSink& sink : opened_) {
    if (sink.is_own_file()) marks[sink.component] = sink.writer->mark();
  }
  return marks;
}

std::vector<uint64_t> Sinks::sizes() const {
  return collect(opened_, [](const OpenSink& sink) { return sink.writer->given(); });
}

bool Sinks::await(const std::vector<uint64_t>& sizes, bool durable) const {
  for (size_t i = 0; i < sizes.size(); ++i) {
    const OpenSink& sink = opened_[i];
    if (!sink.writer->await(sizes[i])) return false;
    // Pipes and terminals have nothing to sync.
    if (durable && fdatasync(sink.path ? sink.file.get() : stdout_fd_) != 0 && errno != EINVAL)
      cannot_write(sink.name(), system_message());
  }
  return true;
}

std::optional<int> Sinks::stdout_pipe() const {
  const bool in_use = std::ranges::any_of(opened_, [](const OpenSink& each) { return !each.path; });
  struct stat status{};
  return in_use && fstat(stdout_fd_, &status) == 0 && S_ISFIFO(status.st_mode) ? std::optional(stdout_fd_)
                                                                               : std::nullopt;
}

bool Sinks::check() {
  failed_.lower();
  bool stdout_closed = false;
  for (const OpenSink& sink : opened_) {
    const int error = sink.writer->error();
    if (error == EPIPE && !sink.path) {
      stdout_closed = true;
    } else if (error != 0) {
      cannot_write(sink.name(), system_message(error));
    }
  }
  return stdout_closed;
}

bool Sinks::close(bool succeeded) {
  for (const OpenSink& sink : opened_) {
    if (succeeded) sink.writer->commit();
    sink.writer->close();
  }
  return check();
}

}  // namespace storm
