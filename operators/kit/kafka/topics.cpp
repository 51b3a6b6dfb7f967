#include "operators/kit/kafka/topics.h"

#include <fmt/core.h>
#include <re2/re2.h>
#include <xxhash.h>

#include <algorithm>

#include "engine/base/text.h"

namespace storm::kafka {
namespace {

constexpr size_t kLongestTopic = 249;

std::shared_ptr<const RE2> plan_pattern(const Planning& planning, const Node& map) {
  const std::vector<std::string> keys = {"pattern"};
  planning.read().map(map, R"("topic")", keys);
  const Node* written = planning.read().required(map, R"("topic")", "pattern");
  if (written == nullptr || !planning.read().text(*written, R"("pattern")")) return nullptr;
  auto pattern = std::make_shared<const RE2>(written->text, RE2::Quiet);
  if (!pattern->ok()) {
    planning.diagnostics().error(written->place, "this is no pattern: " + printable(pattern->error()),
                                 "it is in RE2's syntax and matches whole names, as logs-.* does");
  }
  return pattern;
}

}  // namespace

bool Topics::matches(const std::string& name) const {
  return pattern ? !name.starts_with("__") && RE2::FullMatch(name, *pattern)
                 : std::ranges::count(names, name) > 0;
}

std::string Topics::describe() const {
  if (pattern) return "the topics that match " + quote(pattern->pattern());
  return (names.size() == 1 ? "the topic " : "the topics ") + join(collect(names, quote));
}

Topics plan_topics(const Planning& planning) {
  const Node& written = planning.options().node("topic");
  if (written.is_map()) return {.pattern = plan_pattern(planning, written)};
  Topics topics;
  for (const Node& name : written.one_or_many()) {
    if (name.text.empty() || name.text.size() > kLongestTopic ||
        !has_only_letters_digits_and("._-", name.text)) {
      planning.diagnostics().error(name.place, quote(name.text) + " is no name of a topic",
                                   fmt::format("it has 1 to {} of A-Z a-z 0-9 . _ -", kLongestTopic));
    }
    if (!topics.matches(name.text)) topics.names.push_back(name.text);
  }
  if (topics.names.empty()) planning.error("topic", R"("topic" names no topic)");
  return topics;
}

bool Share::has(const TopicPartition& partition) const {
  const size_t first = staggers ? XXH32(partition.topic.data(), partition.topic.size(), 0) : 0;
  return (first + static_cast<size_t>(partition.partition)) % tasks == task;
}

}  // namespace storm::kafka
