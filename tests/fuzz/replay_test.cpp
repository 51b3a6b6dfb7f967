#include <filesystem>
#include <fstream>
#include <sstream>

#include "tests/fuzz/targets.h"
#include "tests/support/catch.h"

namespace storm::fuzz {
namespace {

TEST_CASE("the fuzz targets pass on their corpus") {
  for (const auto& [name, target] : targets()) {
    for (const auto& file : std::filesystem::directory_iterator("tests/fuzz/corpus/" + name)) {
      std::ostringstream input;
      input << std::ifstream(file.path(), std::ios::binary).rdbuf();
      INFO(file.path().string());
      CHECK_NOTHROW(target(input.str()));
    }
  }
}

}  // namespace
}  // namespace storm::fuzz
