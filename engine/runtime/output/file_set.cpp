#include "engine/runtime/output/file_set.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm {
namespace {

constexpr size_t kMostFiles = 100'000;
constexpr size_t kMostHeldBytes = 16 * kMiB;
/// For more files than this, syncing their whole file system is quicker.
constexpr size_t kMostSyncedSingly = 32;

[[noreturn]] void fail_to_write(const std::string& path) {
  throw RunError(printable(fmt::format("cannot write {}: {}", path, system_message())));
}

}  // namespace

class FileSet::File final : public Sink {
 public:
  File(FileSet& owner, std::string its_name) : name(std::move(its_name)), owner_(owner) {}

  void write(std::string text) override { owner_.take(*this, text); }
  Coroutine room() override { return {}; }
  bool is_terminal() const override { return false; }
  bool continues() const override { return was_begun; }

  std::string name;
  std::string held;
  /// Of what has been written.
  OutputMark mark;
  /// By an earlier run.
  bool was_begun = false;
  bool is_claimed = false;
  bool is_synced = true;

 private:
  FileSet& owner_;
};

FileSet::FileSet(Terms terms)
    : terms_(std::move(terms)), compression_(compression_promised_by(terms_.pattern)) {}
FileSet::~FileSet() = default;

std::string FileSet::path_of(const File& file) const {
  return std::filesystem::path(terms_.folder) / file.name;
}

Sink& FileSet::file(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = files_.find(name); found != files_.end()) return *found->second;
  if (files_.size() == kMostFiles) {
    throw RunError(
        fmt::format("the path {} of {} makes more files than the limit of {}; name a field with fewer values",
                    quote(terms_.pattern), quote(terms_.component), with_commas(kMostFiles)));
  }
  File& added = *files_.emplace(name, std::make_unique<File>(*this, name)).first->second;
  if (terms_.keeps_lines) added.mark.bytes = size_of_whole_part(path_of(added), compression_);
  added.was_begun = added.mark.bytes > 0;
  return added;
}

void FileSet::take(File& file, std::string_view text) {
  if (text.empty() || terms_.is_spared) return;
  const std::scoped_lock lock(mutex_);
  if (file.held.empty()) holding_.push_back(&file);
  file.held += text;
  held_bytes_ += text.size();
  if (held_bytes_ >= kMostHeldBytes) write_held();
}

void FileSet::write_out() {
  const std::scoped_lock lock(mutex_);
  write_held();
}

void FileSet::write_held() {
  for (; !holding_.empty(); holding_.pop_back()) append(*holding_.back());
  held_bytes_ = 0;
}

void FileSet::append(File& file) {
  const std::filesystem::path path = path_of(file);
  const bool is_new = file.mark.bytes == 0;
  std::error_code reported_by_open;
  if (is_new) std::filesystem::create_directories(path.parent_path(), reported_by_open);
  const bool existed = file.is_claimed || access(path.c_str(), F_OK) == 0;
  const FileDescriptor fd(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | (is_new ? O_CREAT : 0), 0666));
  if (!fd && !is_new && errno == ENOENT)
    throw RunError(printable(
        fmt::format("cannot add to {}, which has been written and is gone; put it back", path.string())));
  if (!fd) fail_to_write(path);
  if (!std::exchange(file.is_claimed, true)) {
    terms_.claim(fd.get(), path, existed);
    if (ftruncate(fd.get(), static_cast<off_t>(file.mark.bytes)) != 0) fail_to_write(path);
  }
  std::string bytes = std::exchange(file.held, {});
  if (compression_ != Compression::None) bytes = compressed(bytes, compression_);
  if (!write_all(fd.get(), bytes)) fail_to_write(path);
  file.mark.extend(bytes);
  if (std::exchange(file.is_synced, false)) unsynced_.push_back(&file);
}

void FileSet::sync() {
  const bool singly = unsynced_.size() <= kMostSyncedSingly;
  for (File* file : unsynced_) {
    file->is_synced = true;
    if (!singly && file != unsynced_.front()) continue;
    // One that has been moved away since is no longer the run's to look after.
    const FileDescriptor fd(open(path_of(*file).c_str(), O_RDONLY | O_CLOEXEC));
    if (fd && (singly ? fdatasync(fd.get()) : syncfs(fd.get())) != 0) fail_to_write(path_of(*file));
  }
  unsynced_.clear();
}

void FileSet::save(ByteWriter& state) {
  const std::scoped_lock lock(mutex_);
  write_held();
  sync();
  state.put_bytes(terms_.pattern);
  state.put_bytes(terms_.folder);
  state.put_count(files_.size());
  for (const auto& [name, file] : files_) {
    state.put_bytes(name);
    file->mark.save(state);
  }
}

void FileSet::restore(ByteReader& state) {
  const std::scoped_lock lock(mutex_);
  if (const std::string_view earlier = state.bytes(); earlier != terms_.pattern) {
    throw RunError(fmt::format("cannot resume: {} has written to {}, so its \"path\" must still end in that",
                               quote(terms_.component), quote(repair_utf8(earlier))));
  }
  const std::string folder(state.bytes());
  bool has_any = false;
  for (size_t count = state.length(); count > 0; --count) {
    const std::string name(state.bytes());
    File& file = *files_.insert_or_assign(name, std::make_unique<File>(*this, name)).first->second;
    file.mark = OutputMark::read(state);
    file.was_begun = file.mark.bytes > 0;
    const std::string path = path_of(file);
    // A finished file may be moved away. The run fails if it gets a row for that after all.
    if (terms_.is_spared || access(path.c_str(), F_OK) != 0) continue;
    has_any = true;
    file.mark.require_in(path, terms_.component);
    if (std::filesystem::file_size(path) > file.mark.bytes &&
        truncate(path.c_str(), static_cast<off_t>(file.mark.bytes)) != 0)
      fail_to_write(path);
  }
  if (has_any || files_.empty() || folder == terms_.folder || terms_.is_spared) return;
  throw RunError(
      fmt::format("cannot resume: {} has written its files to {}, and none is in {}; move them there",
                  quote(terms_.component), quote(repair_utf8(folder)), quote(terms_.folder)));
}

}  // namespace storm
