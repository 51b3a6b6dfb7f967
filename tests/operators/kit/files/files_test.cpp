#include <fmt/core.h>

#include "tests/support/shell.h"

namespace storm::test {
namespace {

using namespace std::string_literals;

std::string copy_lines(const std::string& reader_options = "", size_t readers = 1,
                       const std::string& printer_options = "") {
  return fmt::format(R"(
spouts: [{{id: read, type: line-reader, parallelism: {}, options: {{{}}}}}]
bolts: [{{id: print, type: printer, options: {{{}}}}}]
streams: [{{from: read, to: print}}])",
                     readers, reader_options, printer_options);
}

RunHow reading(const std::string& path) {
  return {.inputs = {"read=" + path}};
}

/// The message with which the run fails.
std::string failure_of(const std::string& yaml, const RunHow& how) {
  try {
    run(yaml, how);
  } catch (const std::exception& error) {
    return error.what();
  }
  return "it did not fail";
}

std::string numbered_lines(size_t first, size_t last) {
  std::string text;
  for (size_t number = first; number <= last; ++number) text += fmt::format("line {:06}\n", number);
  return text;
}

TEST_CASE("compressed files are read whole, or the run fails") {
  const auto [tool, name] = GENERATE(std::pair("gzip", "text.gz"s), std::pair("zstd", "text.zst"s));
  const TempFolder folder;
  const std::string text = numbered_lines(1, 40'000);
  folder.write("text", text);
  REQUIRE(shell(folder, fmt::format("{} < text > packed", tool)).status == 0);
  const std::string packed = folder.read("packed");
  const auto as_file = [&, &file = name](const std::string& bytes) {
    return reading(folder.write(file, bytes));
  };

  CHECK((run(copy_lines("", 3), as_file(packed)).out == text));
  CHECK((run(copy_lines(), as_file(packed + packed)).out == text + text));
  for (const size_t kept : {size_t{3}, packed.size() / 2, packed.size() - 1}) {
    check_holds(failure_of(copy_lines(), as_file(packed.substr(0, kept))), name);
  }
  check_holds(failure_of(copy_lines(), as_file(packed + "stray bytes")), name);
  check_holds(failure_of(copy_lines(), as_file("plain text\n")), name);
  check_holds(failure_of(copy_lines(), reading(folder.path("packed"))),
              "packed: it is compressed data (" + std::string(tool));
}

TEST_CASE("zstd's longest window is read") {
  const TempFolder folder;
  // From a pipe the size is unknown, so the frame asks for the whole window.
  REQUIRE(shell(folder, "echo far | zstd -q --long=31 --single-thread -1 > text.zst").status == 0);
  CHECK(run(copy_lines(), reading(folder.path("text.zst"))).out == "far\n");
}

TEST_CASE("a file that is no text is refused as what it is") {
  const auto [bytes, name, program] = GENERATE(table<std::string, std::string, std::string>({
      {"PAR1\x15\x04\na\n", "a Parquet file", "duckdb"},
      {"Obj\x01\x04\x16\na\n", "an Avro file", "avro cat"},
      {"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1\na\n", "a workbook", "ssconvert"},
      {"PK\x03\x04\na\n[Content_Types].xml", "a workbook", "ssconvert"},
      {"PK\x03\x04\na\nmimetypeapplication/vnd.oasis.opendocument.spreadsheet", "a workbook", "ssconvert"},
      {"PK\x03\x04\na\nsales.csv", "a zip archive", "unzip"},
  }));
  const TempFolder folder;
  folder.write("data", bytes);
  folder.write("lines.yaml", copy_lines());
  folder.write("cells.yaml",
               "spouts: [{id: read, type: csv-reader, options: {fields: [a]}}]\nbolts: [{id: print, type: "
               "printer}]\nstreams: [{from: read, to: print}]");
  for (const auto& [command, status] :
       {std::pair("storm-run lines.yaml data --on-error skip --encoding latin1", 1),
        {"(head -c 2 data; tail -c +3 data) | storm-run cells.yaml", 1},
        {"storm-run data lines.yaml", 2}}) {
    const CapturedRun result = shell(folder, command);
    CHECK(result.status == status);
    CHECK(result.out.empty());
    check_holds(result.err, name);
    check_holds(result.err, "`" + program);
  }
}

TEST_CASE("a text may begin with the word that marks a binary file") {
  const TempFolder folder;
  CHECK(run(copy_lines(), reading(folder.write("text", "PAR1\nPK\n"))).out == "PAR1\nPK\n");
}

TEST_CASE("data that is given as the topology is answered with the command that was meant") {
  const TempFolder folder;
  folder.write("it's $HOME.jsonl", "{\"name\": \"a\"}\n{\"name\": \"b\"}\n");
  folder.write("more", "c\n");
  folder.write("lines.yaml", copy_lines());
  const CapturedRun refused = shell(folder, "storm-run it*.jsonl lines.yaml more");
  CHECK(refused.status == 2);
  check_holds(refused.err, "is a data file, not a topology");
  const size_t begin = refused.err.find('`') + 1;
  CHECK(shell(folder, refused.err.substr(begin, refused.err.rfind('`') - begin)).out ==
        folder.read("it's $HOME.jsonl") + "c\n");
  check_holds(shell(folder, "storm-run check more").err, "`storm-run TOPOLOGY.yaml more`");
  CHECK(shell(folder, "cp lines.yaml plan.txt; storm-run plan.txt more").out == "c\n");
}

TEST_CASE("a CR alone is text in a file that has an LF") {
  const TempFolder folder;
  const Ran ran = run(copy_lines("", 1, "format: tsv"), reading(folder.write("text", "1%\r2%\nlast\rline")));
  CHECK(ran.out == "1%\\r2%\nlast\\rline\n");
  check_holds(ran.log, "text:1: a CR alone ends no line");
}

TEST_CASE("a text reads the same however it was saved") {
  const auto [encoding, bytes] = GENERATE(table<std::string, std::string>({
      {"utf-8", "é\n€\n"},
      {"utf-8", "é\n€"},
      {"utf-8", "\uFEFFé\r€\r"},
      {"windows-1252", "\xE9\r\x80"},
      {"utf-8", "\uFEFFé\r\n€\r\n"},
      {"windows-1252", "\xE9\r\n\x80\r\n"},
      {"utf-16", "\xFF\xFE\xE9\0\n\0\xAC\x20"s},
      {"utf-16le", "\xFF\xFE\xE9\0\n\0\xAC\x20"s},
      {"utf-16be", "\0\xE9\0\n\x20\xAC"s},
  }));
  const TempFolder folder;
  CHECK(run(copy_lines("encoding: " + encoding), reading(folder.write("text", bytes))).out == "é\n€\n");
}

TEST_CASE("a line that cannot be decoded is named, or skipped on request") {
  const auto [encoding, bytes] = GENERATE(table<std::string, std::string>({
      {"utf-8", "one\ncaf\xE9\nthree\n"},
      {"utf-8", "one\rcaf\xE9\rthree\r"},
      {"windows-1252", "one\n\x81\nthree\n"},
  }));
  const TempFolder folder;
  const std::string topology = copy_lines("encoding: " + encoding);
  RunHow how = reading(folder.write("text", bytes));
  check_holds(failure_of(topology, how), "text:2: not valid " + encoding);
  how.settings.skip_bad_records = true;
  const Ran ran = run(topology, how);
  CHECK(ran.out == "one\nthree\n");
  CHECK(ran.of("read").total().skipped == 1);
}

TEST_CASE("globs are read in order of name, each file once") {
  const TempFolder folder;
  for (const char* name : {"b.log", "a.log", "c.txt"}) folder.write(name, name);
  const auto with_paths = [&](const char* one, const char* other) {
    return copy_lines(fmt::format("paths: ['{}', '{}']", folder.path(one), folder.path(other)));
  };
  CHECK(run(with_paths("*.log", "a.*")).out == "a.log\nb.log\n");
  check_holds(failure_of(with_paths("*.log", "*.csv"), {}), "*.csv: no file matches it");
}

TEST_CASE("parallel readers read each line once, and know its number") {
  const size_t readers = GENERATE(2U, 3U, 7U);
  const TempFolder folder;
  const std::string text = numbered_lines(1, 50'000);
  const Ran ran = run(copy_lines("", readers, "sort: line"), reading(folder.write("text", text)));
  CHECK((ran.out == text));
  CHECK(ran.of("read").tasks.back().emitted > 0);

  const std::string bad = numbered_lines(1, 43'210) + "\xFF\n" + numbered_lines(1, 5000);
  check_holds(failure_of(copy_lines("", readers), reading(folder.write("text", bad))), "text:43211: ");
}

TEST_CASE("a line may have 64 MiB and no more") {
  const TempFolder folder;
  const std::string topology = R"(
spouts: [{id: read, type: line-reader}]
bolts: [{id: end, type: discard}]
streams: [{from: read, to: end}])";
  const std::string text = "first\n" + std::string(64 * kMiB, 'x');
  CHECK(run(topology, reading(folder.write("text", text + "\r\n"))).of("end").total().executed == 2);
  check_holds(failure_of(topology, reading(folder.write("text", text + "x\n"))),
              "text:2: the line is longer than the limit of 64");
  check_holds(failure_of(topology, reading(folder.write("text", "first\r" + text.substr(6)))), "end with CR");
}

TEST_CASE("a run that cannot start leaves its output file as it was") {
  const TempFolder folder;
  const std::string out = folder.write("out", "precious\n");
  const std::string topology = copy_lines("", 1, "path: " + out);
  for (const std::string& input : {folder.path("missing"), folder.path(), out}) {
    check_holds(failure_of(topology, reading(input)), input);
    CHECK(folder.read("out") == "precious\n");
  }
  CHECK_THROWS(run(copy_lines("", 1, "path: " + folder.path("new")), reading(folder.path("missing"))));
  CHECK_FALSE(std::filesystem::exists(folder.path("new")));

  run(topology, reading(folder.write("in", "new\n")));
  CHECK(folder.read("out") == "new\n");
}

TEST_CASE("an output file's format follows its extension") {
  const auto [name, content] = GENERATE(table<std::string, std::string>(
      {{"out.csv", "line\n\"a,b\"\n"}, {"out.json", "{\"line\":\"a,b\"}\n"}, {"out.txt", "a,b\n"}}));
  const TempFolder folder;
  run(copy_lines("", 1, "path: " + folder.path(name)), reading(folder.write("in", "a,b\n")));
  CHECK(folder.read(name) == content);
}

}  // namespace
}  // namespace storm::test
