#include <fmt/core.h>

#include "engine/api/registry.h"
#include "engine/base/text.h"

namespace storm {
namespace {

constexpr const char* kFields = "org.apache.storm.tuple.Fields";

class LowestTasks final : public Grouping {
 public:
  explicit LowestTasks(uint32_t count) : count_(count) {}

  void choose(const Rows& rows, Assignment& assignment) override {
    for (uint32_t row = 0; row < rows.size(); ++row) {
      for (uint32_t task = 0; task < count_; ++task) {
        assignment.rows.push_back(row);
        assignment.tasks.push_back(task);
      }
    }
  }

 private:
  uint32_t count_;
};

std::optional<JavaGrouping> lowest_tasks(const JavaObject& object, size_t tasks, Diagnostics& diagnostics) {
  const Node& written = object.make.args.front().written;
  const std::optional<int64_t> count =
      NodeReader(diagnostics).integer(written, "the argument of NGrouping", 1);
  if (!count) return std::nullopt;
  if (static_cast<size_t>(*count) > tasks) {
    diagnostics.error(written.place, fmt::format("NGrouping sends to {} tasks, but the receiver has only {}",
                                                 *count, count_of(tasks, "task")));
    return std::nullopt;
  }
  return JavaGrouping{
      .name = fmt::format("lowest {}", *count),
      .make = [lowest = static_cast<uint32_t>(*count)](Context& /*sender*/, size_t /*tasks*/) {
        return std::make_unique<LowestTasks>(lowest);
      }};
}

std::optional<JavaGrouping> partial_key(const JavaObject& object, size_t /*tasks*/,
                                        Diagnostics& diagnostics) {
  JavaGrouping grouping{.type = GroupingType::PartialKey};
  if (object.make.args.empty()) return grouping;
  const JavaObject* fields = object_in(object.make.args.front(), {kFields}, diagnostics);
  if (fields == nullptr) return std::nullopt;
  Node names = Node::empty(Node::Shape::List, fields->class_name.place);
  for (const JavaArgument& argument : fields->make.args) {
    if (!NodeReader(diagnostics).texts(argument.written, "the argument of Fields")) return std::nullopt;
    for (const Node& name : argument.written.one_or_many()) names.items.push_back(name);
  }
  grouping.fields = std::move(names);
  return grouping;
}

}  // namespace

JavaPackage grouping_classes() {
  return {.classes = {
              {.name = "org.apache.storm.testing.NGrouping",
               .use = JavaUse::Grouping,
               .makers = {{"", 1}},
               .grouping = lowest_tasks},
              {.name = "org.apache.storm.grouping.PartialKeyGrouping",
               .use = JavaUse::Grouping,
               .makers = {{"", 0, 1}},
               .grouping = partial_key},
              {.name = kFields, .use = JavaUse::Argument, .makers = {{"", 1, SIZE_MAX}}},
          }};
}

}  // namespace storm
