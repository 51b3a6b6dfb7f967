#include "operators/parse/json_path.h"

#include <algorithm>

#include "engine/data/value.h"

namespace storm {

JsonPath::JsonPath(std::string_view dotted) : dotted_(dotted) {
  for (size_t begin = 0; begin <= dotted.size(); begin = steps_.back().end + 1) {
    Step step{begin, std::min(dotted.find('.', begin), dotted.size())};
    const std::optional<Value> number = parse_number(dotted.substr(begin, step.end - begin));
    if (number && number->is_int() && number->as_int() >= 0)
      step.index = static_cast<size_t>(number->as_int());
    steps_.push_back(step);
  }
}

bool JsonPath::follow_from(simdjson::dom::element& at, size_t first) const {
  if (first == steps_.size()) return true;
  const simdjson::dom::element parent = at;
  if (const std::optional<size_t> index = steps_[first].index; index && parent.is_array())
    return parent.at(*index).get(at) == simdjson::SUCCESS && follow_from(at, first + 1);
  for (size_t last = first; last < steps_.size(); ++last) {
    const std::string_view key(dotted_.data() + steps_[first].begin, dotted_.data() + steps_[last].end);
    at = parent;
    if (enter(at, key) && follow_from(at, last + 1)) return true;
  }
  return false;
}

}  // namespace storm
