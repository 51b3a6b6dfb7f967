#include "engine/base/file_descriptor.h"

#include "tests/support/catch.h"
#include "tests/support/shell.h"

namespace storm::test {
namespace {

TEST_CASE("read_file names the file that it cannot read or that is too large") {
  const TempFolder folder;
  const std::string path = folder.write("four", "1234");
  CHECK(read_file(path, 4) == "1234");
  CHECK_THROWS_WITH(read_file(path, 3), path + " is larger than the limit of 3B");
  CHECK_THROWS_WITH(read_file(path + "s"), "cannot read " + path + "s: No such file or directory");
  CHECK_THROWS_WITH(read_file("/"), "cannot read /: Is a directory");
}

}  // namespace
}  // namespace storm::test
