#include <fmt/core.h>

#include <array>
#include <charconv>
#include <nlohmann/json.hpp>
#include <utility>

#include "engine/data/text.h"
#include "operators/process/long_numbers.h"
#include "operators/process/multilang.h"

namespace storm::multilang {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kMostMessageBytes = 64 * kMiB;
constexpr size_t kMostDepth = 200;

/// Asked before parsing, which takes some fifty bytes for each bracket.
bool is_too_deep(std::string_view json) {
  if (json.size() <= kMostDepth) return false;
  size_t depth = 0;
  bool in_text = false;
  for (size_t at = 0; at < json.size() && depth <= kMostDepth; ++at) {
    const char c = json[at];
    if (c == '"') {
      in_text = !in_text;
    } else if (in_text) {
      at += c == '\\' ? 1 : 0;
    } else if (c == '[' || c == '{') {
      ++depth;
    } else if ((c == ']' || c == '}') && depth > 0) {
      --depth;
    }
  }
  return depth > kMostDepth;
}

void check_size(std::string_view message) {
  if (message.size() > kMostMessageBytes)
    throw Fault("wrote a message longer than the limit of " + format_size(kMostMessageBytes));
}

/// Clients differ in whether they leave a member out or make it null.
const Json* member(const Json& object, const char* name) {
  const auto found = object.find(name);
  return found == object.end() || found->is_null() ? nullptr : &*found;
}

std::string text_of(const Json* json, const LongNumbers& numbers) {
  if (json == nullptr) return "";
  return json->is_string() ? json->get<std::string>() : numbers.restore(json->dump());
}

bool is_int(const Json& json) {
  return json.is_number_integer() &&
         !(json.is_number_unsigned() && LongNumbers::is_stand_in(json.get<uint64_t>()));
}

Value value_of(const Json& json, const LongNumbers& numbers, TextStore& text) {
  if (json.is_null()) return {};
  if (json.is_boolean()) return Value::of_bool(json.get<bool>());
  if (json.is_number_float()) return Value::of_float(json.get<double>());
  if (is_int(json)) return Value::of_int(json.get<int64_t>());
  return text.keep(text_of(&json, numbers));
}

void read_emit(const Json& json, const LongNumbers& numbers, Message& message) {
  const Json* tuple = member(json, "tuple");
  if (tuple == nullptr || !tuple->is_array()) throw Fault("sent an emit whose \"tuple\" is no list");
  for (const Json& value : *tuple) message.tuple.push_back(value_of(value, numbers, message.tuple_text));
  if (const Json* stream = member(json, "stream")) message.stream = text_of(stream, numbers);
  if (const Json* task = member(json, "task")) {
    if (!is_int(*task))
      throw Fault("sent an emit whose \"task\" is no task's number: " + quote(text_of(task, numbers)));
    message.task = task->get<TaskId>();
  }
  if (const Json* anchors = member(json, "anchors")) {
    for (const Json& anchor : *anchors) {
      if (const auto number = tuple_number(text_of(&anchor, numbers))) message.anchors.push_back(*number);
    }
  }
  const Json* needs_ids = member(json, "need_task_ids");
  message.needs_task_ids = !message.task && (needs_ids == nullptr || *needs_ids != false);
}

Message read_message(const Json& json, const LongNumbers& numbers) {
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
  if (message.text.empty() && json.contains("pid")) message.kind = Pid;
  if (const Json* id = member(json, "id")) message.id = numbers.restore(id->dump());
  if (message.kind == Emit) read_emit(json, numbers, message);
  if (message.kind == Log || message.kind == Error) {
    const Json* level = member(json, "level");
    message.text = text("msg");
    message.is_detail = level != nullptr && level->is_number() && *level >= 0 && *level < kInfoLevel;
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
  if (is_too_deep(text)) throw Fault(fmt::format("nested a message deeper than the limit of {}", kMostDepth));
  LongNumbers numbers;
  const Json json = Json::parse(numbers.hide(text), nullptr, false);
  if (!json.is_object()) refuse_stray(text);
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
