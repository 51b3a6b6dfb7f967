#include "operators/parse/json_path.h"

#include <algorithm>

#include "engine/data/value.h"

namespace storm {
namespace {

using simdjson::dom::element;

std::optional<element> member(simdjson::dom::object object, std::string_view key) {
  std::optional<element> found;
  for (auto at = object.begin(), end = object.end(); at != end; ++at) {
    if (at.key_length() == key.size() && at.key() == key) found = at.value();
  }
  return found;
}

}  // namespace

JsonPath::JsonPath(std::string_view dotted) : dotted_(dotted) {
  for (size_t begin = 0; begin <= dotted.size(); begin = steps_.back().end + 1) {
    Step step{begin, std::min(dotted.find('.', begin), dotted.size())};
    const std::optional<Value> number = parse_number(dotted.substr(begin, step.end - begin));
    if (number && number->is_int() && number->as_int() >= 0)
      step.index = static_cast<size_t>(number->as_int());
    steps_.push_back(step);
  }
}

std::optional<element> JsonPath::find_from(element parent, size_t first) const {
  if (first == steps_.size()) return parent;
  if (simdjson::dom::object object; parent.get(object) == simdjson::SUCCESS) {
    for (size_t last = first; last < steps_.size(); ++last) {
      const std::string_view key(dotted_.data() + steps_[first].begin, dotted_.data() + steps_[last].end);
      const std::optional<element> child = member(object, key);
      if (const auto found = child ? find_from(*child, last + 1) : std::nullopt) return found;
    }
  } else if (element item;
             steps_[first].index && parent.at(*steps_[first].index).get(item) == simdjson::SUCCESS) {
    return find_from(item, first + 1);
  }
  return std::nullopt;
}

}  // namespace storm
