#include "tests/support/temp_folder.h"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace storm::test {

std::string TempFolder::write(const std::string& name, std::string_view content) const {
  std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
  if (!(std::ofstream(path(name), std::ios::binary) << content << std::flush))
    throw std::runtime_error("cannot write " + path(name));
  return path(name);
}

std::string TempFolder::read(const std::string& name) const {
  std::ostringstream content;
  content << std::ifstream(path(name), std::ios::binary).rdbuf();
  return content.str();
}

}  // namespace storm::test
