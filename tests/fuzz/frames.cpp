#include <fmt/format.h>

#include "engine/base/text.h"
#include "operators/storm/multilang/multilang.h"
#include "operators/storm/multilang/tuple_values.h"
#include "tests/fuzz/targets.h"

namespace storm::fuzz {
namespace {

using multilang::Message;

std::string listing_of(std::span<const Value> tuple) {
  std::string listing;
  for (const Value& value : tuple)
    listing += fmt::format("({} {})", static_cast<int>(value.kind()), to_text(value));
  return listing;
}

/// A tuple that one child emits reaches the next child as it was.
void require_passed_on(std::span<const Value> tuple) {
  const auto batch = std::make_shared<Batch>();
  batch->size = 1;
  for (const Value& value : tuple) batch->columns.emplace_back().push_back(value);
  multilang::Reader reader;
  reader.text() = multilang::tuple(1, {"from", "default"}, 1,
                                   multilang::TupleValues(Schema()).of(Rows({batch, 0, 1}, 0), 0));
  reader.text().insert(1, R"("command":"emit",)");
  const std::optional<Message> again = reader.next();
  require_same(again ? listing_of(again->tuple) : "nothing", listing_of(tuple),
               "a tuple is written as it was read");
}

/// All that the reader makes of the pieces.
std::string transcript_of(std::span<const std::string_view> pieces) {
  std::string transcript;
  multilang::Reader reader;
  try {
    for (const std::string_view piece : pieces) {
      reader.text() += piece;
      while (const std::optional<Message> message = reader.next()) {
        transcript += fmt::format(
            "{} {} {} {} {} [{}] {} {} {}\n", static_cast<int>(message->kind), message->id.value_or("-"),
            listing_of(message->tuple), message->stream.value_or("-"), message->task.value_or(-1),
            fmt::join(message->anchors, ","), message->needs_task_ids, message->text, message->is_detail);
        if (pieces.size() == 1 && !message->tuple.empty()) require_passed_on(message->tuple);
      }
    }
    return transcript + repair_utf8(reader.rest());
  } catch (const multilang::Fault& fault) {
    return transcript + fault.what();
  }
}

}  // namespace

/// A byte chooses the size of the pieces in which the rest, a multilang child's output, arrives.
void frames(std::string_view input) {
  const size_t piece_size = 1 + take_choice(input) % 32;
  const std::string whole = transcript_of({&input, 1});
  require(is_utf8(whole), "all text is UTF-8");
  require_same(transcript_of(pieces_of(input, piece_size)), whole, "the pieces do not matter");
}

}  // namespace storm::fuzz
