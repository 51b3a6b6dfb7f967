#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/file_descriptor.h"
#include "engine/base/units.h"

namespace storm {

/// Which file one is, whatever it is called. Another may get the same once it is deleted and closed.
struct DiskId {
  uint64_t device = 0;
  uint64_t inode = 0;

  auto operator<=>(const DiskId&) const = default;
};

/// A regular file, as it was when it was looked at.
struct DiskFile {
  std::string path;
  DiskId id;
  uint64_t size = 0;
  /// Since 1970.
  Duration modified{};
  bool deleted = false;

  /// Nothing if there is no regular file.
  static std::optional<DiskFile> at(const std::string& path);
};

struct OpenFile : DiskFile {
  FileDescriptor descriptor;

  /// Nothing, with errno set, if no regular file can be opened.
  static std::optional<OpenFile> at(const std::string& path);

  /// Looks at it again, and gives whether it has been written to.
  bool refresh();
  bool is_deleted_by_now() const;
  /// What it is called by now, wherever it has been moved. Nothing if it is deleted.
  std::optional<std::string> present_path() const;
  /// When it was made, since 1970. Zero if the file system does not say.
  Duration born() const;
  /// Fewer bytes only where the file ends.
  std::string read(uint64_t offset, size_t bytes) const;
};

/// What the name of a file says about its being an earlier generation of a log.
enum class Rotation : uint8_t {
  None,
  /// A number or a date is behind the log's name: `app.log.1`, `app.log-20260302`, `app.log.2.gz`. Or the
  /// log is staged.
  Certain,
  /// It is before the extension, as in `app.1.log` and `app-2026-03-02.log`, which may be logs of their own.
  Possible,
};
Rotation rotation_by_name(std::string_view path, std::string_view log);

/// What logrotate's `renamecopy` adds to the name of a log, from when it rotates it until it has copied it.
constexpr std::string_view kStagingSuffix = ".tmp";
std::string_view without_staging(std::string_view path);

/// Whether the file that a compressed one is made from is still there.
bool is_being_compressed(const DiskFile& compressed);

/// The path of the file that this one is a link to, or else itself.
std::filesystem::path without_links(const std::string& path);

/// The files in the folder of a path, or of the file that it is a link to.
std::vector<DiskFile> files_beside(const std::string& path);
void add_rotations_in(const std::filesystem::path& folder, std::string_view log,
                      std::vector<DiskFile>& files);
/// Those of the files that may be rotations of a log, the oldest first.
std::vector<DiskFile> rotations_among(std::span<const DiskFile> files, std::string_view log);

}  // namespace storm
