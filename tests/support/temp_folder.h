#pragma once

#include <string>
#include <string_view>

namespace storm::test {

/// A folder of its own, removed with all that is in it.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  std::string path(const std::string& name = "") const { return folder_ + "/" + name; }
  /// Gives the file's path.
  std::string write(const std::string& name, std::string_view content) const;
  std::string read(const std::string& name) const;

 private:
  std::string folder_;
};

}  // namespace storm::test
