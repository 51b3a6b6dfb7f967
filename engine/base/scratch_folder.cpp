#include "engine/base/scratch_folder.h"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

#include "engine/base/errors.h"

namespace storm {

std::string temporary_folder() {
  const char* folder = secure_getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

ScratchFolder::ScratchFolder(std::string_view purpose)
    : path_(std::filesystem::absolute(fmt::format("{}/storm-run-{}-XXXXXX", temporary_folder(), purpose))) {
  if (mkdtemp(path_.data()) == nullptr)
    throw RunError(fmt::format("cannot make a folder in {}: {}", temporary_folder(), system_message()));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace storm
