#include "operators/kit/files/follow/disk_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "operators/kit/files/byte_stream.h"
#include "operators/kit/files/converters.h"

namespace storm {
namespace {

DiskFile describe_file(const std::string& path, const struct stat& status) {
  return {path,
          {status.st_dev, status.st_ino},
          static_cast<uint64_t>(status.st_size),
          std::chrono::seconds(status.st_mtim.tv_sec) + Duration(status.st_mtim.tv_nsec),
          status.st_nlink == 0};
}

std::string_view file_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

/// Whether the name is `start`, then a number or a date that a mark sets off, and then `end`.
bool has_stamp_between(std::string_view name, std::string_view start, std::string_view end) {
  if (name.size() <= start.size() + end.size() || !name.starts_with(start) || !name.ends_with(end))
    return false;
  const std::string_view stamp = name.substr(start.size(), name.size() - start.size() - end.size());
  return stamp.find_first_of(".-_") == 0 && is_digit(stamp.back()) &&
         stamp.find_first_not_of("0123456789.-_:T") == std::string_view::npos;
}

}  // namespace

std::optional<DiskFile> DiskFile::at(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return describe_file(path, status);
}

std::optional<OpenFile> OpenFile::at(const std::string& path) {
  FileDescriptor descriptor(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct stat status{};
  if (!descriptor || fstat(descriptor.get(), &status) != 0) return std::nullopt;
  if (S_ISREG(status.st_mode)) return OpenFile{describe_file(path, status), std::move(descriptor)};
  errno = ENOENT;
  return std::nullopt;
}

bool OpenFile::refresh() {
  struct stat status{};
  if (fstat(descriptor.get(), &status) != 0) cannot_read(path, system_message());
  const DiskFile before = std::exchange<DiskFile>(*this, describe_file(path, status));
  return size != before.size || modified != before.modified;
}

bool OpenFile::is_deleted_by_now() const {
  struct stat status{};
  return fstat(descriptor.get(), &status) == 0 && status.st_nlink == 0;
}

std::optional<std::string> OpenFile::present_path() const {
  std::error_code error;
  const std::optional<DiskFile> file =
      DiskFile::at(std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor.get()), error));
  return file && file->id == id ? std::optional(file->path) : std::nullopt;
}

Duration OpenFile::born() const {
  struct statx status{};
  if (statx(descriptor.get(), "", AT_EMPTY_PATH, STATX_BTIME, &status) != 0) return {};
  return std::chrono::seconds(status.stx_btime.tv_sec) + Duration(status.stx_btime.tv_nsec);
}

std::string OpenFile::read(uint64_t offset, size_t bytes) const {
  std::string text(bytes, '\0');
  const ssize_t count = pread(descriptor.get(), text.data(), bytes, static_cast<off_t>(offset));
  if (count < 0) cannot_read(path, system_message());
  text.resize(static_cast<size_t>(count));
  return text;
}

Rotation rotation_by_name(std::string_view path, std::string_view log) {
  std::string_view name = file_name(path);
  log = file_name(log);
  const size_t extension = std::min(log.rfind('.'), log.size());
  if (!name.starts_with(log.substr(0, extension))) return Rotation::None;
  if (name != log && without_staging(name) == log) return Rotation::Certain;
  if (is_compressed(std::string(name))) name = name.substr(0, name.rfind('.'));
  if (has_stamp_between(name, log, "")) return Rotation::Certain;
  return has_stamp_between(name, log.substr(0, extension), log.substr(extension)) ? Rotation::Possible
                                                                                  : Rotation::None;
}

std::string_view without_staging(std::string_view path) {
  return path.substr(0, path.size() - (path.ends_with(kStagingSuffix) ? kStagingSuffix.size() : 0));
}

bool is_being_compressed(const DiskFile& compressed) {
  return DiskFile::at(compressed.path.substr(0, compressed.path.rfind('.'))).has_value();
}

std::filesystem::path without_links(const std::string& path) {
  std::error_code error;
  const std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
  return error ? std::filesystem::path(path) : target;
}

std::vector<DiskFile> files_beside(const std::string& path) {
  std::vector<DiskFile> files;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(without_links(path).parent_path(), error), end;
       !error && entry != end; entry.increment(error)) {
    if (std::optional<DiskFile> file = DiskFile::at(entry->path())) files.push_back(std::move(*file));
  }
  return files;
}

void add_rotations_in(const std::filesystem::path& folder, std::string_view log,
                      std::vector<DiskFile>& files) {
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (rotation_by_name(entry->path().native(), log) == Rotation::None) continue;
    if (std::optional<DiskFile> file = DiskFile::at(entry->path())) files.push_back(std::move(*file));
  }
}

std::vector<DiskFile> rotations_among(std::span<const DiskFile> files, std::string_view log) {
  std::vector<DiskFile> rotations;
  std::ranges::copy_if(files, std::back_inserter(rotations), [&](const DiskFile& file) {
    return rotation_by_name(file.path, log) != Rotation::None;
  });
  std::ranges::sort(rotations, {}, &DiskFile::modified);
  return rotations;
}

}  // namespace storm
