#include <random>

#include "operators/kit/kafka/bookmark.h"
#include "operators/kit/kafka/byte_format.h"
#include "operators/kit/kafka/header_map.h"
#include "tests/support/catch.h"

namespace storm::kafka {
namespace {

std::string random_bytes(std::mt19937& random) {
  std::string bytes(random() % 40, '\0');
  const unsigned limit = random() % 2 == 0 ? 128 : 256;
  for (char& byte : bytes) byte = static_cast<char>(random() % limit);
  return bytes;
}

TEST_CASE("bytes come back from hex and base64 as they were") {
  std::mt19937 random(1);
  std::string text;
  std::string room;
  for (int trial = 0; trial < 500; ++trial) {
    const std::string bytes = random_bytes(random);
    for (const ByteFormat format : {ByteFormat::Hex, ByteFormat::Base64})
      CHECK(decode(encode(bytes, format, text), format, room) == bytes);
  }
  CHECK(encode("storm", ByteFormat::Base64, text) == "c3Rvcm0=");
  CHECK(decode("c3Rvcm0", ByteFormat::Base64, room) == "storm");
  for (const std::string_view wrong : {"c", "c3 R", "c=3R", "c3R!"})
    CHECK(!decode(wrong, ByteFormat::Base64, room));
  for (const std::string_view wrong : {"f", "0g"}) CHECK(!decode(wrong, ByteFormat::Hex, room));
}

TEST_CASE("headers come back from their map with their order, repeats, nulls and bytes") {
  std::mt19937 random(2);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<Header> headers(random() % 6);
    for (Header& header : headers) {
      header.name = std::string(random() % 3, 'h');
      if (random() % 4 > 0) header.value = random_bytes(random);
    }
    std::string room;
    std::vector<Header> again;
    REQUIRE(read_headers(map_of(headers, room), again));
    REQUIRE(again.size() == headers.size());
    for (size_t i = 0; i < headers.size(); ++i) {
      CHECK(again[i].name.substr(0, again[i].name.find('\0')) == headers[i].name);
      CHECK(again[i].value == headers[i].value);
    }
  }
}

TEST_CASE("the positions that release 0.1.0 saved are of the partitions that its task had") {
  StateWriter saved;
  saved.put_bytes("cluster");
  saved.put_count(2);
  for (const int64_t number : {int64_t{7}, Position::kEndless, int64_t{9}, Position::kEndless})
    saved.put_int(number);
  StateReader state(saved.bytes(), {}, {.version = 1, .task = 1, .tasks = 3});
  const std::vector<Position> positions = Bookmark::read(state, "posts").positions;
  CHECK(collect(positions, [](const Position& each) {
          return each.where.name() + ":" + std::to_string(each.next);
        }) == std::vector<std::string>{"posts/1:7", "posts/4:9"});
}

}  // namespace
}  // namespace storm::kafka
