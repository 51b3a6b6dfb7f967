#include "engine/api/registry.h"
#include "engine/base/text.h"

namespace storm {
namespace {

class FirstLetter final : public Grouping {
 public:
  FirstLetter(size_t field, size_t tasks) : field_(field), tasks_(tasks) {}

  void choose(const Rows& rows, Assignment& assignment) override {
    for (const Value& value : rows.column(field_)) {
      std::string room;
      const std::string printed = value.is_text() ? "" : to_text(as_key(value, room));
      std::string_view text = value.is_text() ? value.as_text() : printed;
      const size_t unit = text.empty() ? 0 : first_utf16_unit(take_code_point(text));
      assignment.tasks.push_back(static_cast<uint32_t>(unit % tasks_));
    }
  }

 private:
  size_t field_;
  size_t tasks_;
};

GroupingFactory plan(const std::vector<size_t>& fields) {
  return [field = fields.front()](Context& /*sender*/, size_t tasks) {
    return std::make_unique<FirstLetter>(field, tasks);
  };
}

}  // namespace

GroupingSpec first_letter_grouping() {
  return {
      .name = "first-letter",
      .summary = "The first UTF-16 unit of the first field, modulo the number of tasks; 0 for empty text.",
      .plan = plan};
}

}  // namespace storm
