#pragma once

#include <string>
#include <string_view>

#include "engine/base/scratch_folder.h"

namespace storm::test {

/// A folder of its own, removed with all that is in it.
class TempFolder {
 public:
  std::string path(const std::string& name = "") const { return folder_.path() + "/" + name; }
  /// Gives the file's path.
  std::string write(const std::string& name, std::string_view content) const;
  std::string read(const std::string& name) const;

 private:
  ScratchFolder folder_{"test"};
};

}  // namespace storm::test
