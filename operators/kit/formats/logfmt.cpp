#include "operators/kit/formats/logfmt.h"

#include <algorithm>

#include "engine/base/text.h"
#include "operators/kit/formats/log_escapes.h"

namespace storm {

std::string_view split_logfmt(std::string_view line, std::vector<std::pair<std::string_view, Value>>& pairs,
                              TextStore& store) {
  const auto take_until = [&](auto ends) {
    const std::string_view taken(line.begin(), std::ranges::find_if(line, ends));
    line.remove_prefix(taken.size());
    return taken;
  };
  pairs.clear();
  size_t lone_keys = 0;
  for (line = trim(line); !line.empty(); line = trim(line)) {
    const std::string_view key = take_until([](char c) { return is_space(c) || c == '=' || c == '"'; });
    if (key.empty() || line.starts_with('"')) return "not logfmt, as a value has no key";
    Value value = Value::of_text("true");
    if (take_prefix(line, "=\"")) {
      const size_t end = find_closing_quote(line);
      if (end == std::string_view::npos) return "not logfmt, as a quote is never closed";
      value = without_log_escapes(line.substr(0, end), store);
      line.remove_prefix(end + 1);
      if (!line.empty() && !is_space(line.front())) return "not logfmt, as text follows a closing quote";
    } else if (take_prefix(line, "=")) {
      value = Value::of_text(take_until(is_space));
    } else {
      ++lone_keys;
    }
    pairs.emplace_back(key, value);
  }
  return lone_keys == pairs.size() ? "not logfmt, as it has no key=value" : "";
}

}  // namespace storm
