#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/data/file_descriptor.h"
#include "engine/data/units.h"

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
  /// Fewer bytes only where the file ends.
  std::string read(uint64_t offset, size_t bytes) const;
};

/// Whether the file's name is that of the `original` with a number or a date behind it, as in `app.log.1`,
/// `app.log-20260302` and `app.log.2.gz`.
bool has_rotated_name(const std::string& path, const std::string& original);

/// The files in the folder of a path, or of the file that it is a link to.
std::vector<DiskFile> files_beside(const std::string& path);
/// Those of them with a rotated name, the oldest first.
std::vector<DiskFile> rotations_of(const std::string& path);

}  // namespace storm
