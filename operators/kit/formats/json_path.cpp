#include "operators/kit/formats/json_path.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/tuple/value.h"

namespace storm {

JsonPath::JsonPath(std::string_view dotted) : dotted_(dotted) {
  for (size_t begin = 0, end = 0; begin <= dotted.size(); begin = end + 1) {
    end = std::min(dotted.find('.', begin), dotted.size());
    const size_t open = dotted.substr(0, end).ends_with(']') ? std::min(dotted.find('[', begin), end) : end;
    if (open > begin || open == end) add_step(begin, open, false);
    for (size_t at = open; at < end; at = steps_.back().end + 1)
      add_step(at + 1, std::min(dotted.find(']', at + 1), end), true);
  }
}

void JsonPath::add_step(size_t begin, size_t end, bool bracketed) {
  Step step{begin, end, bracketed};
  const std::optional<Value> number = parse_number(std::string_view(dotted_).substr(begin, end - begin));
  if (number && number->is_int() && number->as_int() >= 0) step.index = static_cast<size_t>(number->as_int());
  steps_.push_back(step);
}

bool JsonPath::has_wildcard() const {
  return std::ranges::any_of(steps_, [&](const Step& step) {
    const std::string name = dotted_.substr(step.begin, step.end - step.begin);
    return name == "*" || name == "**";
  });
}

template <typename Json>
bool JsonPath::follow_from(Json& at, size_t first) const {
  if (first == steps_.size()) return true;
  const Json parent = at;
  if (const std::optional<size_t> index = steps_[first].index; index && is_list(parent))
    return enter(at, *index) && follow_from(at, first + 1);
  for (size_t last = first; last < steps_.size(); ++last) {
    const size_t end = steps_[last].end + (last > first && steps_[last].bracketed ? 1 : 0);
    const std::string_view key(dotted_.data() + steps_[first].begin, dotted_.data() + end);
    at = parent;
    if (enter(at, key) && follow_from(at, last + 1)) return true;
  }
  return false;
}

template bool JsonPath::follow_from(simdjson::dom::element&, size_t) const;
template bool JsonPath::follow_from(Value&, size_t) const;

std::vector<JsonPath> plan_json_paths(std::span<const Node> sources, Diagnostics& diagnostics) {
  std::vector<JsonPath> paths;
  for (const Node& source : sources) {
    if (source.text.starts_with("$.") || source.text.starts_with('.')) {
      diagnostics.warn(source.place, quote(source.text) + " is taken as it stands, as a key",
                       "a path is written like user.name or tags.0");
    }
    if (paths.emplace_back(source.text).has_wildcard()) {
      diagnostics.error(
          source.place, "a path leads to one value, so it cannot have *",
          "name a position, as in items[0].sku, or take the whole list and pass it to an unnest");
    }
  }
  return paths;
}

}  // namespace storm
