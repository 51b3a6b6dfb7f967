#include "operators/readers/follow/disk_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "engine/data/errors.h"
#include "engine/data/text.h"
#include "operators/readers/byte_stream.h"
#include "operators/readers/converters.h"

namespace storm {
namespace {

DiskFile describe_file(const std::string& path, const struct stat& status) {
  return {path,
          {status.st_dev, status.st_ino},
          static_cast<uint64_t>(status.st_size),
          std::chrono::seconds(status.st_mtim.tv_sec) + Duration(status.st_mtim.tv_nsec),
          status.st_nlink == 0};
}

std::filesystem::path without_links(const std::string& path) {
  std::error_code error;
  const std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
  return error ? std::filesystem::path(path) : target;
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

std::string OpenFile::read(uint64_t offset, size_t bytes) const {
  std::string text(bytes, '\0');
  const ssize_t count = pread(descriptor.get(), text.data(), bytes, static_cast<off_t>(offset));
  if (count < 0) cannot_read(path, system_message());
  text.resize(static_cast<size_t>(count));
  return text;
}

bool has_rotated_name(const std::string& path, const std::string& original) {
  const std::filesystem::path whole(path);
  const std::string name = is_compressed(path) ? whole.stem() : whole.filename();
  const std::string start = std::filesystem::path(original).filename();
  if (!name.starts_with(start)) return false;
  const std::string_view rest = std::string_view(name).substr(start.size());
  return rest.find_first_of(".-_") == 0 && is_digit(rest.back()) &&
         rest.find_first_not_of("0123456789.-_:T") == std::string_view::npos;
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

std::vector<DiskFile> rotations_of(const std::string& path) {
  const std::string original = without_links(path);
  std::vector<DiskFile> files = files_beside(path);
  std::erase_if(files, [&](const DiskFile& file) { return !has_rotated_name(file.path, original); });
  std::ranges::sort(files, {}, &DiskFile::modified);
  return files;
}

}  // namespace storm
