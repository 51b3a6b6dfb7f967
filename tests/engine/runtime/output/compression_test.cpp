#include "engine/runtime/output/compression.h"

#include "engine/base/errors.h"
#include "tests/support/catch.h"
#include "tests/support/temp_folder.h"

namespace storm::test {
namespace {

TEST_CASE("a compressed file that is torn anywhere keeps its whole frames") {
  const Compression compression = GENERATE(Compression::Gzip, Compression::Zstd);
  const TempFolder folder;
  const std::string first = compressed(std::string(1'000'000, 'a'), compression);
  const std::string both = first + compressed("b\n", compression);
  for (const size_t size :
       {size_t{0}, size_t{1}, first.size() - 1, first.size(), first.size() + 1, both.size() - 1}) {
    folder.write("out", both.substr(0, size));
    CHECK(size_of_whole_part(folder.path("out"), compression) == (size < first.size() ? 0 : first.size()));
  }
  folder.write("out", both);
  CHECK(size_of_whole_part(folder.path("out"), compression) == both.size());
  folder.write("out", "plain text\n");
  CHECK_THROWS_AS(size_of_whole_part(folder.path("out"), compression), RunError);
}

}  // namespace
}  // namespace storm::test
