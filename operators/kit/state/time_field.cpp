#include "operators/kit/state/time_field.h"

#include "engine/base/text.h"
#include "operators/kit/types/times.h"

namespace storm {

TimeField::TimeField(const FieldRef& field, Context& context)
    : field_(field), context_(context), unit_(context.setup().shared<Unit>()) {
  if (field.type == FieldType::Time) trust();
}

bool TimeField::check(const Rows& rows, size_t row) {
  constexpr size_t kDigitsOfMilliseconds = 13;
  const Value& time = rows.column(field_)[row];
  const size_t digits = to_text(time).size();
  if (is_time(time) && (digits == kDigitsOfMilliseconds || time.as_int() < 0 || !has_epoch_length(digits))) {
    trust();
    return true;
  }
  context_.reject({rows.origin(row), rows.record(row),
                   fmt::format("{} is {}, not a time in milliseconds", quote(field_.name), describe(time)),
                   time.is_null() ? "" : "give the field the type time in \"types\" where it is parsed"});
  return false;
}

}  // namespace storm
