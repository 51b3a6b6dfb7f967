#include "engine/runtime/checkpoint/state_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#include <filesystem>
#include <ranges>

namespace storm {
namespace {

constexpr std::string_view kCheckpointPrefix = "checkpoint-";
constexpr std::string_view kBlobPrefix = "blob-";
const std::string kUnfinished = "unfinished-checkpoint";

std::string numbered(std::string_view prefix, uint64_t number) {
  return fmt::format("{}{:012}", prefix, number);
}

/// The numbers of the files that `numbered` named so.
std::set<uint64_t> numbers_in(const std::string& folder, std::string_view prefix) try {
  std::set<uint64_t> numbers;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    uint64_t number = 0;
    if (name.starts_with(prefix)) std::from_chars(&name[prefix.size()], &name[name.size()], number);
    if (name == numbered(prefix, number)) numbers.insert(number);
  }
  return numbers;
} catch (const std::filesystem::filesystem_error& error) {
  throw RunError(fmt::format("cannot read the state folder {}: {}", folder, error.code().message()));
}

/// It stays readable after the file is removed.
class StoredFile final : public Blob {
 public:
  explicit StoredFile(std::string path)
      : path_(std::move(path)), file_(open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
    struct stat status{};
    if (!file_ || fstat(file_.get(), &status) != 0) fail(errno);
    size_ = static_cast<uint64_t>(status.st_size);
  }

  uint64_t size() const override { return size_; }

  void read(uint64_t offset, std::span<char> out) const override {
    while (!out.empty()) {
      const ssize_t count = pread(file_.get(), out.data(), out.size(), static_cast<off_t>(offset));
      if (count <= 0) fail(count == 0 ? EIO : errno);
      offset += static_cast<uint64_t>(count);
      out = out.subspan(static_cast<size_t>(count));
    }
  }

 private:
  [[noreturn]] void fail(int error) const {
    throw RunError(fmt::format("cannot read {}: {}", path_, system_message(error)));
  }

  std::string path_;
  FileDescriptor file_;
  uint64_t size_ = 0;
};

}  // namespace

StateFolder::StateFolder(std::string path) : path_(std::move(path)) {
  std::error_code error;
  if (std::filesystem::create_directories(path_, error)) {
    const FileDescriptor parent(open((path_ + "/..").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    fsync(parent.get());
  }
  if (error) errno = error.value();
  if (!error) folder_ = FileDescriptor(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder_ || access(path_.c_str(), W_OK | X_OK) != 0)
    throw RunError(fmt::format("cannot keep state in {}: {}", path_, system_message()));
}

bool StateFolder::try_lock() {
  if (flock(folder_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) return false;
    throw RunError(fmt::format("cannot lock {}: {}", path_, system_message()));
  }
  for (const std::string_view prefix : {kCheckpointPrefix, kBlobPrefix}) {
    for (const uint64_t number : numbers_in(path_, prefix)) next_number_ = std::max(next_number_, number + 1);
  }
  return true;
}

std::optional<Checkpoint> StateFolder::peek(const std::string& path, const Warn& warn) {
  if (!FileDescriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)))
    throw RunError(fmt::format("cannot read {}: {}", path, system_message()));
  StateFolder folder(path, ReadOnly());
  while (true) {
    const std::set<uint64_t> numbers = numbers_in(path, kCheckpointPrefix);
    if (numbers.empty()) return std::nullopt;
    try {
      return folder.read(numbered(kCheckpointPrefix, *numbers.rbegin()));
    } catch (const RunError&) {
      // Or else the run has removed its files meanwhile.
      if (numbers == numbers_in(path, kCheckpointPrefix)) return folder.load_newest(numbers, warn);
    }
  }
}

std::optional<Checkpoint> StateFolder::load(const Warn& warn) {
  const std::set<uint64_t> numbers = numbers_in(path_, kCheckpointPrefix);
  return numbers.empty() ? std::nullopt : std::optional(load_newest(numbers, warn));
}

Checkpoint StateFolder::load_earlier(const Warn& warn) {
  std::set<uint64_t> numbers = numbers_in(path_, kCheckpointPrefix);
  numbers.erase(numbers.lower_bound(loaded_number_), numbers.end());
  return load_newest(numbers, warn);
}

Checkpoint StateFolder::load_newest(const std::set<uint64_t>& numbers, const Warn& warn) {
  for (const uint64_t number : numbers | std::views::reverse) {
    const std::string name = numbered(kCheckpointPrefix, number);
    loaded_number_ = number;
    try {
      return read(name);
    } catch (const LaterFormat& error) {
      throw RunError(fmt::format("cannot resume from {}/{}: {}", path_, name, error.what()));
    } catch (const RunError& error) {
      warn(fmt::format("the checkpoint {}/{} is unusable{}: {}", path_, name,
                       number == *numbers.begin() ? "" : ", so the one before it is tried", error.what()));
    }
  }
  throw RunError(
      fmt::format("cannot resume: no checkpoint in {} is usable; put back a copy, or remove the folder to "
                  "start from zero",
                  path_));
}

Checkpoint StateFolder::read(const std::string& name) {
  const StoredFile file(path_ + "/" + name);
  std::string bytes(file.size(), '\0');
  file.read(0, bytes);
  files_ = {name};
  return decode_checkpoint(bytes, std::bind_front(&StateFolder::load_blob, this));
}

std::shared_ptr<const Blob> StateFolder::load_blob(const BlobFile& file) {
  const std::string name = numbered(kBlobPrefix, file.number);
  const auto blob = std::make_shared<const StoredFile>(path_ + "/" + name);
  if (blob->size() != file.size || scan_blob(*blob, [](std::string_view) {}) != file.checksum)
    throw RunError(name + " is damaged");
  files_.insert(name);
  blobs_[blob] = file;
  return blob;
}

template <typename Fill>
void StateFolder::write(const std::string& name, Fill fill) const {
  const FileDescriptor file(
      openat(folder_.get(), name.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  try {
    if (!file) cannot_save();
    fill([&](std::string_view bytes) {
      if (!write_all(file.get(), bytes)) cannot_save();
    });
    if (fdatasync(file.get()) != 0) cannot_save();
  } catch (...) {
    unlinkat(folder_.get(), name.c_str(), 0);
    throw;
  }
}

BlobFile StateFolder::store_blob(const std::shared_ptr<const Blob>& blob) {
  if (const auto known = blobs_.find(blob); known != blobs_.end()) return known->second;
  BlobFile file{next_number_++, blob->size()};
  write(numbered(kBlobPrefix, file.number), [&](auto put) { file.checksum = scan_blob(*blob, put); });
  return blobs_[blob] = file;
}

void StateFolder::store(const Checkpoint& checkpoint) {
  const uint64_t first_number = next_number_;
  std::set<std::string> files;
  const std::string bytes = encode_checkpoint(checkpoint, [&](const std::shared_ptr<const Blob>& blob) {
    const BlobFile file = store_blob(blob);
    files.insert(numbered(kBlobPrefix, file.number));
    return file;
  });
  write(kUnfinished, [&](auto put) { put(bytes); });
  // The names of new blobs must be on the disk before that of the checkpoint is.
  if (next_number_ != first_number) sync();
  const std::string name = numbered(kCheckpointPrefix, next_number_++);
  if (renameat(folder_.get(), kUnfinished.c_str(), folder_.get(), name.c_str()) != 0) cannot_save();
  sync();

  files.insert(name);
  std::set<std::string> kept = std::exchange(files_, files);
  kept.merge(files);
  remove_all_but(kept);
  std::erase_if(blobs_, [&](const auto& entry) {
    return !files_.contains(numbered(kBlobPrefix, entry.second.number));
  });
}

std::string StateFolder::note(const std::string& name) const {
  return faccessat(folder_.get(), name.c_str(), F_OK, 0) == 0 ? read_file(path_ + "/" + name) : "";
}

void StateFolder::set_note(const std::string& name, std::string_view text) const {
  write(kUnfinished, [&](auto put) { put(text); });
  if (renameat(folder_.get(), kUnfinished.c_str(), folder_.get(), name.c_str()) != 0) cannot_save();
}

void StateFolder::sync() const {
  if (fsync(folder_.get()) != 0) cannot_save();
}

void StateFolder::remove_all_but(const std::set<std::string>& kept) const {
  for (const std::string_view prefix : {kCheckpointPrefix, kBlobPrefix}) {
    for (const uint64_t number : numbers_in(path_, prefix)) {
      const std::string name = numbered(prefix, number);
      if (!kept.contains(name)) unlinkat(folder_.get(), name.c_str(), 0);
    }
  }
}

void StateFolder::cannot_save() const {
  throw RunError(
      fmt::format("cannot write a checkpoint to {}: {}; the same command goes on from the last good one",
                  path_, system_message()));
}

}  // namespace storm
