#include <fmt/core.h>

#include "engine/base/text.h"
#include "operators/kit/kafka/bookmark.h"
#include "tests/fuzz/resuming.h"
#include "tests/fuzz/targets.h"
#include "tests/support/temp_folder.h"

namespace storm::fuzz {
namespace {

std::string bytes_of(const kafka::Bookmark& bookmark) {
  StateWriter state;
  bookmark.write(state);
  return state.take();
}

void try_bookmark(const SavedTask& saved, uint64_t version) try {
  StateReader state = saved.reader({version});
  const SavedTask again{bytes_of(kafka::Bookmark::read(state, "topic"))};
  StateReader saved_again = again.reader({kStateVersion});
  require_same(bytes_of(kafka::Bookmark::read(saved_again, "topic")), again.bytes,
               "what has been read can be saved");
} catch (const DamagedBytes& error) {
  require(is_utf8(error.what()), "a message is UTF-8");
}

StoppedRun read_a_file(std::string_view type) {
  static const test::TempFolder kFolder;
  return StoppedRun::of(fmt::format("spouts: [{{id: it, type: {}}}]\nbolts: [{{id: end, type: "
                                    "printer}}]\nstreams: [{{from: it, to: end}}]",
                                    type),
                        {.inputs = {{"it", {{kFolder.write(std::string(type), "a,b\n1,2\n3,4")}}}}});
}

}  // namespace

/// A byte chooses a reader. The rest is what a Kafka reader's task has saved, and is laid with XOR over what
/// that reader's has, since no search would find the file's name.
void positions(std::string_view input) {
  static const std::vector<StoppedRun> kRuns = {read_a_file("line-reader"), read_a_file("csv-reader")};
  const StoppedRun& run = kRuns[take_choice(input) % kRuns.size()];
  for (uint64_t version = 1; version <= kStateVersion; ++version) {
    try_bookmark({std::string(input)}, version);
    Checkpoint changed = run.checkpoint;
    changed.version = version;
    std::string& bytes = changed.components.at("it").tasks.front().bytes;
    bytes.resize(std::max(bytes.size(), input.size()));
    for (size_t at = 0; at < input.size(); ++at) bytes[at] = static_cast<char>(bytes[at] ^ input[at]);
    run.resume(std::move(changed));
  }
}

}  // namespace storm::fuzz
