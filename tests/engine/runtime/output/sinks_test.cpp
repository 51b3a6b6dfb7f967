#include "engine/runtime/output/sinks.h"

#include <unistd.h>

#include <filesystem>

#include "tests/support/catch.h"
#include "tests/support/temp_folder.h"

namespace storm::test {
namespace {

struct Outputs {
  void write_by_key(const std::string& name) {
    const std::unique_ptr<FileSinks> files = sinks.open_files(folder.path(), "{key}", "print", false);
    files->file(name).write("row\n");
    files->write_out();
  }

  TempFolder folder;
  Sinks sinks{STDOUT_FILENO};
};

// Ext4 gives the next new file the inode that has just become free.
TEST_CASE_METHOD(Outputs, "a file by key is not taken for one that is yet to be written") {
  sinks.will_write(folder.path("stats"));
  sinks.begin();
  write_by_key("a");
  CHECK(folder.read("a") == "row\n");
  CHECK_THROWS_WITH(write_by_key("stats"), ContainsSubstring("goes there too"));
}

TEST_CASE_METHOD(Outputs, "a file by key is not taken for an input that has been removed") {
  sinks.will_read(folder.write("kept", "line\n"));
  sinks.will_read(folder.write("rotated", "line\n"));
  sinks.begin();
  std::filesystem::remove(folder.path("rotated"));
  write_by_key("a");
  CHECK(folder.read("a") == "row\n");
  CHECK_THROWS_WITH(write_by_key("kept"), ContainsSubstring("also an input"));
}

TEST_CASE_METHOD(Outputs, "trying an output leaves a link to a missing file as it was") {
  std::filesystem::create_symlink("target", folder.path("link"));
  sinks.will_write(folder.path("link"));
  sinks.begin();
  CHECK(std::filesystem::is_symlink(folder.path("link")));
  CHECK(!std::filesystem::exists(folder.path("target")));
}

}  // namespace
}  // namespace storm::test
