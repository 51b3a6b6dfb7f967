#include "operators/kit/functions/functions.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/api/window.h"
#include "engine/base/byte_search.h"
#include "engine/base/text.h"
#include "engine/tuple/json_text.h"
#include "engine/tuple/nested.h"
#include "engine/tuple/text_store.h"
#include "operators/kit/formats/decimals.h"
#include "operators/kit/formats/json_decoding.h"
#include "operators/kit/sort/row_codec.h"
#include "operators/kit/text/pattern.h"
#include "operators/kit/text/words.h"
#include "operators/kit/types/conversion.h"
#include "operators/kit/types/times.h"

namespace storm {
namespace {

/// What has been made of the last few texts.
template <typename T>
class Remembered {
 public:
  template <typename Make>
  const T& of(std::string_view text, Make make) {
    constexpr size_t kMost = 64;
    if (last_ != nullptr && last_->first == text) return last_->second;
    auto found = made_.find(text);
    if (found == made_.end()) {
      last_ = nullptr;
      if (made_.size() == kMost) made_.clear();
      found = made_.emplace(text, make(std::string(text))).first;
    }
    last_ = &*found;
    return found->second;
  }

 private:
  std::map<std::string, T, std::less<>> made_;
  const std::pair<const std::string, T>* last_ = nullptr;
};

/// What `format_time` has made of the last few seconds, which the next times of a stream are likely in.
class FormattedSeconds {
 public:
  FormattedSeconds() = default;
  FormattedSeconds(const Value& format, const Value& zone) : format_(to_text(format)), zone_(to_text(zone)) {}

  bool is_for(const Value& format, const Value& zone) const {
    return format.is_text() && format.as_text() == format_ &&
           (zone_.empty() ? zone.is_null() : zone.is_text() && zone.as_text() == zone_);
  }

  const std::string* find(int64_t time) const {
    const auto& [second, text] = seconds_[slot_of(time)];
    return second == round_down(time, 1000) ? &text : nullptr;
  }
  void add(int64_t time, const std::string& text) {
    if (format_.find("%f") == std::string::npos) seconds_[slot_of(time)] = {round_down(time, 1000), text};
  }

 private:
  static constexpr size_t kSeconds = 8;
  static size_t slot_of(int64_t time) {
    return static_cast<size_t>(round_down(time, 1000) / 1000) % kSeconds;
  }

  std::string format_;
  std::string zone_;
  std::array<std::pair<std::optional<int64_t>, std::string>, kSeconds> seconds_;
};

}  // namespace

struct Functions::State {
  std::nullopt_t fail(std::string cause) {
    failure = std::move(cause);
    return std::nullopt;
  }
  std::nullopt_t refuse(const Value& given, std::string_view wanted) {
    return fail(fmt::format("{} is not {}", describe(given), wanted));
  }

  /// A number counts as its digits, as in Lua. It is valid while that very value is.
  std::optional<std::string_view> text_of(const Value& value) {
    if (value.is_text()) return value.as_text();
    return value.is_number() ? std::optional(store.copy(to_text(value))) : refuse(value, "text");
  }

  /// UTC for null.
  const Zone* zone_named(const Value& name) {
    const std::optional<Zone>& zone = zones.of(name.is_null() ? "UTC" : to_text(name), Zone::named);
    if (!zone) refuse(name, "a time zone that is known here, such as Europe/Berlin");
    return zone ? &*zone : nullptr;
  }

  std::optional<Value> within_limit(const Value& value) {
    return value.is_nested() && value.bytes().size() > kMostNestedBytes
               ? fail("the result is " + past_nested_size())
               : std::optional(value);
  }

  std::string failure;
  TextStore store;
  std::string room;
  PaddedBytes items;
  Remembered<std::unique_ptr<Pattern>> patterns;
  Remembered<std::optional<Zone>> zones;
  /// Whether each is one.
  Remembered<bool> formats;
  FormattedSeconds seconds;
  /// By their format and zone.
  Remembered<Notation> notations;
  std::vector<re2::StringPiece> groups;
};

namespace {

using Arguments = Functions::Arguments;
using State = Functions::State;

std::optional<Value> call_format_time(const Arguments& arguments, State& state) {
  const auto& [time, format, zone_name] = arguments;
  const bool is_as_before = state.seconds.is_for(format, zone_name);
  if (const std::string* text = is_as_before && is_time(time) ? state.seconds.find(time.as_int()) : nullptr)
    return Value::of_text(*text);
  const auto is_format = [](const std::string& text) {
    return text.find('%') != std::string::npos && !TimeFormat(text).unknown_code();
  };
  if (!format.is_text() || !state.formats.of(format.as_text(), is_format))
    return state.refuse(format, R"(a format of strftime's, such as "%Y-%m-%d")");
  const Zone* zone = state.zone_named(zone_name);
  if (zone == nullptr) return std::nullopt;
  const std::optional<Value> number = as_number(time);
  if (number && number->is_null()) return Value();
  const Value whole = number && number->is_float() ? as_key(Value::of_float(std::floor(number->as_float())))
                                                   : number.value_or(Value());
  if (!is_time(whole) || !is_milliseconds(whole.as_int()))
    return state.refuse(time, "a time in milliseconds; read it with parse_time(), or give it the type time");
  state.room = repair_utf8(zone->format(whole.as_int(), format.as_text()));
  if (!is_as_before) state.seconds = {format, zone_name};
  // Of the second in which the times that are refused begin or end, it cannot be said at once.
  if (const int64_t second = round_down(whole.as_int(), 1000);
      std::ranges::all_of(std::array{second, second + 999},
                          [](int64_t each) { return is_time(Value::of_int(each)) && is_milliseconds(each); }))
    state.seconds.add(second, state.room);
  return Value::of_text(state.room);
}

std::optional<Value> call_parse_time(const Arguments& arguments, State& state) {
  const Value& format = arguments[1];
  if (!format.is_null() && !format.is_text()) return state.refuse(format, R"(a format such as "%d/%m/%Y")");
  const Zone* zone = state.zone_named(arguments[2]);
  if (zone == nullptr) return std::nullopt;
  state.room = zone->name();
  state.room += format.is_null() ? "" : " ";
  append_text(state.room, format);
  const Notation& notation = state.notations.of(state.room, [&](const std::string& /*key*/) {
    return Notation{
        .time_format = format.is_null() ? std::nullopt : std::optional(TimeFormat(to_text(format))),
        .zone = *zone};
  });
  if (const std::optional<TimeFormat>& codes = notation.time_format) {
    if (codes->unknown_code()) return state.fail(quote(*codes->unknown_code()) + " is no code of strptime");
    if (codes->has("Il") && !codes->has("pP"))
      return state.fail("an hour from 1 to 12 needs %p, for AM or PM");
  }
  std::string currency;
  const std::optional<Value> time = convert(arguments[0], FieldType::Time, notation, state.store, currency);
  if (time) return time;
  return state.refuse(arguments[0], format.is_null() ? "a time in ISO 8601 or the nginx form; give its format"
                                                     : "a time in the format " + describe(format));
}

std::optional<Value> call_split(const Arguments& arguments, State& state) {
  if (!arguments[1].is_text() || arguments[1].as_text().empty())
    return state.refuse(arguments[1], "a separator");
  if (arguments[0].is_null()) return Value();
  const std::string_view separator = arguments[1].as_text();
  const std::optional<std::string_view> text = state.text_of(arguments[0]);
  if (!text) return std::nullopt;
  PaddedBytes& items = state.items;
  items.clear();
  for (size_t begin = 0, end = 0; begin <= text->size() && items.size() <= kMostNestedBytes;
       begin = end + separator.size()) {
    end = separator.size() == 1
              ? static_cast<size_t>(find_nearby(text->begin() + begin, text->end(), separator[0]) -
                                    text->begin())
              : std::min(text->find(separator, begin), text->size());
    row_codec::append(items, Value::of_text({text->begin() + begin, end - begin}));
  }
  return state.within_limit(Value::of_bytes(Kind::List, items.view()));
}

std::optional<int> number_of_group(const Value& group, const RE2& pattern) {
  if (group.is_null()) return 0;
  const std::map<std::string, int>& names = pattern.NamedCapturingGroups();
  if (const auto named = names.empty() ? names.end() : names.find(to_text(group)); named != names.end())
    return named->second;
  const bool is_there =
      group.is_int() && group.as_int() >= 0 && group.as_int() <= pattern.NumberOfCapturingGroups();
  return is_there ? std::optional(static_cast<int>(group.as_int())) : std::nullopt;
}

std::optional<Value> call_extract(const Arguments& arguments, State& state) {
  const auto& [subject, written, group] = arguments;
  if (!written.is_text()) return state.refuse(written, "a pattern");
  const Pattern& search = *state.patterns.of(
      written.as_text(), [](const std::string& text) { return std::make_unique<Pattern>(text); });
  const RE2& pattern = search.compiled();
  if (!pattern.ok())
    return state.fail("the pattern is not valid: " + printable(repair_utf8(pattern.error())));
  const std::optional<int> number = number_of_group(group, pattern);
  if (!number) return state.refuse(group, "a group of the pattern");
  if (subject.is_null()) return Value();
  const std::optional<std::string_view> text = state.text_of(subject);
  if (!text) return std::nullopt;
  state.groups.resize(static_cast<size_t>(*number) + 1);
  if (!search.find_in(*text, state.groups) || state.groups.back().data() == nullptr) return Value();
  const std::string_view found(state.groups.back().data(), state.groups.back().size());
  return is_utf8(found) ? std::optional(Value::of_text(found)) : state.fail("\\C has split a character");
}

/// Text equals the number that it spells, as with `==`.
bool is_same_item(const Value& one, const Value& other) {
  if (one.is_text() == other.is_text() || !spells_number(one) || !spells_number(other))
    return std::is_eq(compare(one, other));
  return std::is_eq(compare_numbers(*as_number(one), *as_number(other)));
}

std::optional<Value> call_contains(const Arguments& arguments, State& state) {
  const Value& whole = arguments[0];
  const Value& part = arguments[1];
  if (whole.kind() == Kind::List) {
    for (Items items(whole); !items.empty();) {
      if (is_same_item(items.next(), part)) return Value::of_bool(true);
    }
    return Value::of_bool(false);
  }
  if (whole.is_null() || part.is_null()) return Value::of_bool(false);
  const std::optional<std::string_view> wanted = state.text_of(part);
  if (!wanted) return std::nullopt;
  if (whole.kind() == Kind::Map) return Value::of_bool(find_entry(whole, *wanted).has_value());
  const std::optional<std::string_view> text = state.text_of(whole);
  return text ? std::optional(Value::of_bool(text->find(*wanted) != std::string_view::npos)) : std::nullopt;
}

/// It goes by the printed digits, with halves away from zero.
std::optional<Value> call_round(const Arguments& arguments, State& state) {
  constexpr int64_t kMostPlaces = 30;
  const Value wanted = arguments[1].is_null() ? Value::of_int(0) : as_key(arguments[1]);
  const int64_t places = wanted.as_int();
  if (!wanted.is_int() || places < -kMostPlaces || places > kMostPlaces)
    return state.refuse(wanted, "a number of places from -30 to 30");
  const std::optional<Value> number = arguments[0].is_float() ? arguments[0] : as_number(arguments[0]);
  if (!number) return state.refuse(arguments[0], "a number");
  const bool is_done =
      number->is_float() ? !std::isfinite(number->as_float()) : !number->is_int() || places >= 0;
  if (is_done) return number;
  const std::string printed = to_text(*number);
  const size_t mark = std::min(printed.find('e'), printed.size());
  const int64_t exponent = mark < printed.size() ? std::stoll(printed.substr(mark + 1)) : 0;
  std::string digits;
  append_with_decimals(digits, fmt::format("{}e{}", printed.substr(0, mark), exponent + places), 0);
  digits += places > 0 ? fmt::format("e-{}", places) : std::string(static_cast<size_t>(-places), '0');
  return parse_number(digits).value_or(*number);
}

std::optional<Value> call_fold(const Arguments& arguments, State& state) {
  if (arguments[0].is_null()) return Value();
  const std::optional<std::string_view> text = state.text_of(arguments[0]);
  if (!text) return std::nullopt;
  state.room = fold_case(unpadded(*text));
  return Value::of_text(state.room);
}

std::optional<Value> call_to_json(const Arguments& arguments, State& state) {
  state.room.clear();
  append_json(state.room, arguments[0]);
  return Value::of_text(state.room);
}

std::optional<Value> call_from_json(const Arguments& arguments, State& state) {
  const Value& json = arguments[0];
  if (!json.is_text()) return json;
  if (trim(json.as_text()).empty()) return Value();
  const std::optional<Value> value = decode_json(json.as_text(), state.store);
  return value ? state.within_limit(*value)
               : state.refuse(json, fmt::format("valid JSON within the limit of {} levels", kMostNesting));
}

}  // namespace

std::span<const Functions::Spec> Functions::all() {
  static constexpr auto kAll = std::to_array<Spec>({{"contains", call_contains},
                                                    {"extract", call_extract},
                                                    {"fold", call_fold},
                                                    {"format_time", call_format_time},
                                                    {"from_json", call_from_json},
                                                    {"parse_time", call_parse_time},
                                                    {"round", call_round},
                                                    {"split", call_split},
                                                    {"to_json", call_to_json}});
  return kAll;
}

const Functions::Spec* Functions::find(std::string_view name) {
  const auto found = std::ranges::find(all(), name, &Spec::name);
  return found == all().end() ? nullptr : &*found;
}

Functions::Functions() : state_(std::make_unique<State>()) {}
Functions::~Functions() = default;

std::optional<Value> Functions::call(const Spec& function, const Arguments& arguments) {
  if (state_->store.bytes() > 64 * kKiB) state_->store = {};
  const std::optional<Value> result = function.call(arguments, *state_);
  if (!result) state_->failure = fmt::format("{}: {}", function.name, state_->failure);
  return result;
}

const std::string& Functions::failure() const {
  return state_->failure;
}

}  // namespace storm
