#pragma once

#include <simdjson.h>

#include <algorithm>
#include <span>
#include <vector>

#include "engine/base/buffer.h"
#include "engine/tuple/text_store.h"

namespace storm {

/// Parses and fully validates many lines, each as a JSON document of its own.
class JsonLines {
 public:
  static constexpr size_t kRoomBytes = std::max<size_t>(64, simdjson::SIMDJSON_PADDING);

  JsonLines();

  /// Takes the values' text, without the byte order mark that joining files leaves before a line. Each then
  /// has an LF and kRoomBytes behind it. Only if they are loaded `together` can `parse_objects` be used.
  void load(std::span<const Value> values, bool together);
  /// Without white space around it.
  std::string_view line(size_t index) const { return lines_[index]; }
  /// Of the start of a line, if there is one.
  [[gnu::always_inline]] void prefetch(size_t index) const {
    constexpr size_t kBytes = 320;
    for (size_t at = 0; index < lines_.size() && at < kBytes; at += 64)
      __builtin_prefetch(std::bit_cast<const char*>(std::bit_cast<uintptr_t>(lines_[index].begin()) + at));
  }
  /// For text from a line: the same, valid as long as the store and the value that the line was loaded from.
  Value lasting(size_t index, const Value& text, TextStore& store) const {
    if (!text.is_view()) return text;
    const char* source = sources_[index];
    return source == nullptr ? store.keep(text)
                             : text.moved_to(source + (text.bytes().begin() - lines_[index].begin()));
  }

  /// Also takes what repair_json mends. `root` is valid until the next parse.
  simdjson::error_code parse(size_t index, simdjson::dom::element& root);
  /// Without that, for any JSON with room behind it, such as a part of a line.
  simdjson::error_code parse_padded(std::string_view json, simdjson::dom::element& root) {
    return parser_.parse(json.data(), json.size(), false).get(root);
  }

  /// The faster way through lines that are objects: one scan serves them all. It calls `look(root)` for a
  /// line and then, once that line has proved to hold nothing else, `confirm(index)`. It gives the index of
  /// the first line that it leaves to `parse`.
  template <typename Look, typename Confirm>
  size_t parse_objects(Look look, Confirm confirm) {
    simdjson::dom::document_stream stream;
    // In one batch, for which simdjson starts no thread.
    if (parser_.parse_many(text_.data(), size_, size_).get(stream) != simdjson::SUCCESS) return 0;
    auto document = stream.begin();
    size_t index = 0;
    for (; index < lines_.size(); ++index) {
      simdjson::dom::element root;
      if (lines_[index].empty() || (*document).get(root) != simdjson::SUCCESS || !root.is_object()) break;
      look(root);
      ++document;
      const char* next_line = lines_[index].data() + lines_[index].size() + 1;
      if (text_.data() + document.current_index() != next_line) break;
      confirm(index);
    }
    return index;
  }

 private:
  simdjson::dom::parser parser_;
  /// Its first `size_` bytes are the lines that are not empty, each with an LF, and one more document to show
  /// where the last one ends. Then comes the room that simdjson reads into.
  Buffer<char> text_;
  size_t size_ = 0;
  std::vector<std::string_view> lines_;
  /// Where each is in its value, or null if its value was no text.
  std::vector<const char*> sources_;
  std::vector<size_t> copied_;
};

}  // namespace storm
