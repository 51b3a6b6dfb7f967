#include <optional>
#include <utility>

#include "engine/base/text.h"
#include "engine/runtime/checkpoint/fitting.h"
#include "engine/runtime/checkpoint/format.h"
#include "tests/fuzz/resuming.h"
#include "tests/fuzz/targets.h"
#include "tests/fuzz/text_blob.h"

namespace storm::fuzz {
namespace {

std::optional<Checkpoint> decoded(std::string_view file) {
  try {
    return decode_checkpoint(file, [](const BlobFile&) { return std::make_shared<TextBlob>("\1\1ab"); });
  } catch (const RunError&) {
    return std::nullopt;
  }
}

std::string encoded(const Checkpoint& checkpoint) {
  return encode_checkpoint(checkpoint, [](const std::shared_ptr<const Blob>&) { return BlobFile(); });
}

}  // namespace

/// A byte chooses a topology, and the rest is a checkpoint file but for its first line and its checksum.
void checkpoint(std::string_view input) {
  const StoppedRun& run = StoppedRun::chosen(take_choice(input));
  std::string file = seal_checkpoint(input);
  std::optional<Checkpoint> saved = decoded(file);
  file[file.size() / 2] ^= 1;
  require(!decoded(file), "a changed bit is noticed");
  if (!saved) return;

  const std::optional<Checkpoint> again = decoded(encoded(*saved));
  require(again && encoded(*again) == encoded(*saved), "a checkpoint is read as it was written");
  if (const std::optional<Obstacle> obstacle = obstacle_to_resuming(*saved, run.plan, true)) {
    require(is_utf8(obstacle->reason), "a message is UTF-8");
  } else {
    run.resume(std::move(*saved));
  }
}

}  // namespace storm::fuzz
