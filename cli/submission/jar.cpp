#include "cli/submission/jar.h"

#include <fmt/core.h>
#include <link.h>
#include <sys/auxv.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "engine/base/errors.h"

namespace storm {
namespace {

constexpr std::string_view kDescriptionEntry = "storm-run-topology.json";

/// A zip file ends with the list of its entries, and Pack.java adds the description last.
bool is_own_jar(const std::string& path, uintmax_t size) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(-static_cast<std::streamoff>(std::min<uintmax_t>(size, 1024)), std::ios::end);
  const std::string tail(std::istreambuf_iterator<char>(file), {});
  return tail.find(fmt::format("{}PK\5\6", kDescriptionEntry)) != std::string::npos;
}

/// Links to the program, its loader and its libraries, under the names that TaskProcess.java starts it by.
void link_program(const std::filesystem::path& folder) {
  std::vector<std::pair<std::filesystem::path, bool>> objects;
  const auto note = [](dl_phdr_info* object, size_t /*size*/, void* list) {
    static_cast<decltype(objects)*>(list)->emplace_back(object->dlpi_name,
                                                        object->dlpi_addr == getauxval(AT_BASE));
    return 0;
  };
  dl_iterate_phdr(note, &objects);
  create_symlink(std::filesystem::read_symlink("/proc/self/exe"), folder / "storm-run");
  for (const auto& [path, is_loader] : objects) {
    if (path.has_parent_path())
      create_symlink(absolute(path), folder / (is_loader ? "loader" : path.filename()));
  }
}

}  // namespace

std::string pack_jar(AdapterProcess& adapter, const ScratchFolder& folder, std::string_view job,
                     std::string_view description, const Shipment& shipment) {
  const std::filesystem::path content = folder.path() + "/content";
  // Storm unpacks this folder on every machine that runs the topology.
  create_directories(content / "resources");
  link_program(content / "resources");
  shipment.link_into(content / "resources");
  write_file(content / "resources/job", job);
  write_file(content / kDescriptionEntry, description);
  std::string jar = folder.path() + "/topology.jar";
  adapter.request({"pack", adapter_jar(), content, jar});
  return jar;
}

void check_can_keep_jar(const std::string& path) {
  std::error_code absent;
  const uintmax_t size = std::filesystem::file_size(path, absent);
  if (absent || size == 0 || is_own_jar(path, size)) return;
  throw RunError(
      fmt::format("cannot write {}: it exists, and storm-run did not make it; --jar names the jar to write, "
                  "so choose a new name",
                  path));
}

void keep_jar(const std::string& jar, const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  fs::permissions(jar, fs::perms::owner_read | fs::perms::owner_write);
  if (!fs::copy_file(jar, path, fs::copy_options::overwrite_existing, error))
    throw RunError(fmt::format("cannot write {}: {}", path, error.message()));
}

}  // namespace storm
