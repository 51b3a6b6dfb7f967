#include <fmt/core.h>
#include <simdjson.h>

#include <array>
#include <charconv>
#include <utility>

#include "engine/base/text.h"
#include "engine/tuple/nested.h"
#include "operators/kit/formats/json_value.h"
#include "operators/storm/multilang/long_numbers.h"
#include "operators/storm/multilang/multilang.h"

namespace storm::multilang {
namespace {

using Element = simdjson::dom::element;

constexpr size_t kMostMessageBytes = 64 * kMiB;
/// A message and its tuple lie around a value.
constexpr size_t kMostDepth = kMostNesting + 2;

void check_size(std::string_view message) {
  if (message.size() > kMostMessageBytes)
    throw Fault("wrote a message longer than the limit of " + format_size(kMostMessageBytes));
}

/// Clients differ in whether they leave a member out or make it null.
std::optional<Element> member(Element object, const char* name) {
  Element found;
  return object[name].get(found) != simdjson::SUCCESS || found.is_null() ? std::nullopt
                                                                         : std::optional(found);
}

std::string text_of(std::optional<Element> json, const LongNumbers& numbers) {
  if (!json) return "";
  return json->is_string() ? std::string(*json) : numbers.restore(simdjson::minify(*json));
}

void read_emit(Element json, const LongNumbers& numbers, Message& message) {
  const std::optional<Element> tuple = member(json, "tuple");
  if (!tuple || !tuple->is_array()) throw Fault("sent an emit whose \"tuple\" is no list");
  const Respelling respell = [&](const std::string& stand_in) { return numbers.restore(stand_in); };
  for (const Element item : simdjson::dom::array(*tuple)) {
    const Value& value = message.tuple.emplace_back(whole_value_of(item, message.tuple_text, respell));
    if (value.is_nested() && value.bytes().size() > kMostNestedBytes)
      throw Fault("emitted a value " + past_nested_size());
  }
  if (const auto stream = member(json, "stream")) message.stream = text_of(stream, numbers);
  if (const auto task = member(json, "task")) {
    if (!task->is_int64())
      throw Fault("sent an emit whose \"task\" is no task's number: " + quote(text_of(task, numbers)));
    message.task = TaskId(*task);
  }
  const auto anchor_to = [&](std::optional<Element> id) {
    if (const auto number = tuple_number(text_of(id, numbers))) message.anchors.push_back(*number);
  };
  if (const auto anchors = member(json, "anchors"); anchors && anchors->is_array()) {
    for (const Element anchor : simdjson::dom::array(*anchors)) anchor_to(anchor);
  } else {
    anchor_to(anchors);
  }
  const auto needs_ids = member(json, "need_task_ids");
  message.needs_task_ids = !message.task && (!needs_ids || !needs_ids->is_bool() || bool(*needs_ids));
}

Message read_message(Element json, const LongNumbers& numbers) {
  using enum Message::Kind;
  constexpr std::array<std::pair<std::string_view, Message::Kind>, 7> kCommands = {{{"emit", Emit},
                                                                                    {"ack", Ack},
                                                                                    {"fail", Fail},
                                                                                    {"sync", Sync},
                                                                                    {"log", Log},
                                                                                    {"error", Error},
                                                                                    {"metrics", Metrics}}};
  constexpr int kInfoLevel = 2;

  const auto text = [&](const char* name) { return text_of(member(json, name), numbers); };
  Message message{.text = text("command")};
  for (const auto& [name, kind] : kCommands) {
    if (name == message.text) message.kind = kind;
  }
  if (message.text.empty() && json["pid"].error() == simdjson::SUCCESS) message.kind = Pid;
  if (const auto id = member(json, "id")) message.id = numbers.restore(simdjson::minify(*id));
  if (message.kind == Emit) read_emit(json, numbers, message);
  if (message.kind == Log || message.kind == Error) {
    const auto level = member(json, "level");
    message.text = text("msg");
    message.is_detail = level && level->is_number() && double(*level) >= 0 && double(*level) < kInfoLevel;
  }
  if (message.kind == Metrics) {
    message.text = fmt::format("metric {}: {}", text("name"), text("params"));
    message.is_detail = true;
  }
  return message;
}

[[noreturn]] void refuse_stray(std::string_view text) {
  const std::string what =
      fmt::format("wrote {} to stdout, which is only for multilang messages in valid JSON",
                  quote(repair_utf8(trim(text))));
  if (text.find('{') == std::string_view::npos) throw Chatter(what);
  throw Fault(what);
}

Message parse(std::string_view text) {
  LongNumbers numbers;
  const simdjson::padded_string hidden(numbers.hide(text));
  simdjson::dom::parser parser;
  // simdjson counts the document itself as a level.
  if (parser.allocate(hidden.size(), kMostDepth + 1) != simdjson::SUCCESS) throw std::bad_alloc();
  Element json;
  const simdjson::error_code error = parser.parse(hidden).get(json);
  if (error == simdjson::DEPTH_ERROR)
    throw Fault(fmt::format("nested a value deeper than the limit of {} levels", kMostNesting));
  if (error != simdjson::SUCCESS || !json.is_object()) refuse_stray(text);
  return read_message(json, numbers);
}

}  // namespace

std::optional<Message> Reader::next() {
  const std::string_view text = text_;
  for (size_t end = text.find('\n', searched_); end != std::string_view::npos; end = text.find('\n', line_)) {
    const std::string_view before = text.substr(start_, line_ - start_);
    const std::string_view line = trim(text.substr(line_, end - line_));
    searched_ = line_ = end + 1;
    if (line == "end") {
      check_size(text.substr(start_, end - start_));
      start_ = line_;
      return parse(before);
    }
    if (!before.empty()) continue;
    // Stray text is refused at once, since no `end` may ever follow it.
    if (line.starts_with('{')) continue;
    start_ = line_;
    if (!line.empty()) refuse_stray(line);
  }
  text_.erase(0, start_);
  line_ -= std::exchange(start_, 0);
  searched_ = text_.size();
  check_size(text_);
  return std::nullopt;
}

std::string_view Reader::rest() const {
  return trim(std::string_view(text_).substr(start_));
}

std::optional<uint64_t> tuple_number(std::string_view id) {
  if (id.size() >= 2 && id.starts_with('"')) id = id.substr(1, id.size() - 2);
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(id.begin(), id.end(), number);
  return error == std::errc() && end == id.end() ? std::optional(number) : std::nullopt;
}

}  // namespace storm::multilang
