#include "operators/kit/types/conversion.h"

#include <fmt/core.h>

#include "engine/base/text.h"
#include "operators/kit/types/numbers.h"
#include "operators/kit/types/times.h"

namespace storm {
namespace {

bool is_doubtful(std::string_view text, const Notation& notation) {
  const std::optional<char> mark = ambiguous_mark(text);
  return mark && notation.doubtful_marks.find(*mark) != std::string::npos;
}

std::optional<Value> read_number(std::string_view text, char decimal) {
  if (decimal == '.') {
    if (const std::optional<Value> number = parse_number(text)) return number;
  }
  const std::optional<std::string> plain = plain_number(text, decimal);
  return plain ? parse_number(*plain) : std::nullopt;
}

std::optional<Value> read_float(std::string_view text, const Notation& notation) {
  const std::optional<Value> number = read_number(text, notation.decimal);
  if (!number || is_doubtful(text, notation)) return std::nullopt;
  return Value::of_float(number->as_number());
}

/// `3.0` is an int. An exponent is not, since a spreadsheet that writes one has dropped digits.
std::optional<Value> read_int(std::string_view text, const Notation& notation) {
  if (const std::optional<Value> number = parse_number(text); number && number->is_int()) return number;
  const std::optional<std::string> plain = plain_number(text, notation.decimal);
  if (!plain || is_doubtful(text, notation)) return std::nullopt;
  const size_t point = plain->find('.');
  if (point != std::string::npos) {
    // Nobody gives a whole number three decimals, so `1.000` is likelier a thousand.
    if (plain->find_first_not_of('0', point + 1) != std::string::npos || ambiguous_mark(text))
      return std::nullopt;
  }
  const std::optional<Value> number = parse_number(std::string_view(*plain).substr(0, point));
  return number && number->is_int() ? number : std::nullopt;
}

std::optional<Value> read_time(std::string_view text, const Notation& notation) {
  std::optional<int64_t> ms =
      notation.time_format ? notation.time_format->parse(text, notation.zone) : parse_epoch_time(text);
  if (!ms && !notation.time_format) ms = parse_time(text, notation.zone);
  return ms ? std::optional(Value::of_int(*ms)) : std::nullopt;
}

std::optional<Value> read_plain(std::string_view text, FieldType type, const Notation& notation) {
  if (type == FieldType::Int) return read_int(text, notation);
  if (type == FieldType::Float) return read_float(text, notation);
  return type == FieldType::Bool ? as_bool(text) : read_time(text, notation);
}

std::optional<Value> from_text(std::string_view text, FieldType type, const Notation& notation,
                               std::string& currency) {
  text = unpadded(text);
  if (text.empty()) return Value();
  if (const std::optional<Value> value = read_plain(text, type, notation)) return value;
  if (spells_null(text)) return Value();
  if (type != FieldType::Int && type != FieldType::Float) return std::nullopt;
  Amount amount = split_amount(text);
  currency = std::move(amount.currency);
  // Spreadsheets write no amount as "$ -".
  if (amount.number == "-" && !currency.empty()) return Value();
  return read_plain(amount.number, type, notation);
}

std::optional<Value> from_number(const Value& number, FieldType type, const Notation& notation) {
  if (type == FieldType::Float) return Value::of_float(number.as_number());
  const Value whole = as_key(number);
  if (type == FieldType::Bool) return as_bool(to_text(whole));
  if (type == FieldType::Int) return whole.is_int() ? std::optional(whole) : std::nullopt;
  if (!notation.time_format && whole.is_int() && is_milliseconds(whole.as_int())) return whole;
  return read_time(to_text(whole), notation);
}

Misfit number_misfit(std::string_view text, FieldType type, const Notation& notation) {
  const char other = notation.decimal == '.' ? ',' : '.';
  const std::string cause = type == FieldType::Int ? "is no int" : "is no float";
  if (is_doubtful(text, notation)) {
    return {"is ambiguous: its mark may set off decimals or thousands",
            notation.offers_decimal ? R"(name the decimal mark with `decimal: "."` or `decimal: ","`)" : ""};
  }
  if (read_number(text, other) &&
      (ambiguous_mark(text) == notation.decimal || !read_number(text, notation.decimal))) {
    return {fmt::format("{} with \"{}\" as the decimal mark", cause, notation.decimal),
            notation.offers_decimal ? fmt::format("set `decimal: \"{}\"`", other) : ""};
  }
  if (read_number(text, notation.decimal))
    return {"is no int of 64 bits", "make it a float or text in `types`"};
  return {cause, ""};
}

Misfit time_misfit(std::string_view text, const Notation& notation) {
  if (notation.time_format)
    return {"does not fit the `time-format` " + quote(notation.time_format->text()), ""};
  if (has_day_and_month_first(text)) {
    return {"is a date in a form that may be day-first or month-first",
            R"(say which with `time-format`, such as "%d/%m/%Y" or "%m/%d/%Y %H:%M")"};
  }
  if (parse_number(text)) {
    return {"is a number whose length tells no unit: a time has 10 digits in seconds, or 13, 16 or 19",
            R"(set `time-format: "%s"` for seconds, or make it an int in `types`)"};
  }
  return {"is no time in ISO 8601 or the nginx form", "describe it with `time-format`"};
}

}  // namespace

std::optional<Value> convert(const Value& value, FieldType type, const Notation& notation, TextStore& store,
                             std::string& currency) {
  if (type == FieldType::Any || value.is_null()) return value;
  if (type == FieldType::Text) {
    if (!value.is_text()) return store.keep(to_text(value));
    return value.as_text().empty() ? Value() : value;
  }
  if (value.is_text()) return from_text(value.as_text(), type, notation, currency);
  if (value.is_number()) return from_number(value, type, notation);
  return type == FieldType::Bool && !value.is_nested() ? std::optional(value) : std::nullopt;
}

Misfit explain_misfit(const Value& value, FieldType type, const Notation& notation) {
  const std::string text(unpadded(to_text(value)));
  if (type == FieldType::Bool) return {"is no bool: true, false, yes, no, 1 or 0", ""};
  if (type == FieldType::Time) return time_misfit(text, notation);
  return number_misfit(split_amount(text).number, type, notation);
}

}  // namespace storm
