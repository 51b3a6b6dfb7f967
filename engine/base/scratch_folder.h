#pragma once

#include <string>
#include <string_view>

namespace storm {

/// TMPDIR, or else /tmp.
std::string temporary_folder();

/// A new folder there, which only the user can read, and which goes with all that it holds.
class ScratchFolder {
 public:
  /// `purpose` is part of its name. Throws a RunError.
  explicit ScratchFolder(std::string_view purpose);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace storm
