#include "operators/kit/formats/json_shapes.h"

#include <algorithm>
#include <charconv>

#include "engine/base/text.h"
#include "operators/kit/formats/json_value.h"
#include "operators/kit/types/numbers.h"

namespace storm {
namespace {

using Form = JsonScalar::Form;

constexpr size_t kMostShapes = 64;
constexpr size_t kMostSteps = 4096;
constexpr size_t kMostShapedBytes = 64 * kKiB;
/// With more, one parse of the whole line is faster.
constexpr size_t kMostUnchecked = 6;

/// What a valid line has before, between and behind its scalars.
std::vector<std::string_view> gaps_of(std::string_view line) {
  constexpr std::string_view kBetween = "{}[],: \t\r";
  std::vector<std::string_view> gaps;
  size_t gap = 0;
  for (size_t at = 0, end = 0; (at = line.find_first_not_of(kBetween, end)) < line.size();) {
    if (line[at] == '"') {
      for (end = at + 1; end < line.size() && line[end] != '"';) end += line[end] == '\\' ? 2 : 1;
      ++end;
    } else {
      end = line.find_first_of(kBetween, at);
    }
    const size_t next = line.find_first_not_of(" \t\r", end);
    if (next >= line.size() || line[next] == ':') continue;
    gaps.push_back(line.substr(gap, at - gap));
    gap = end;
  }
  gaps.push_back(line.substr(gap));
  return gaps;
}

ShapeStep step_of(std::string_view bytes, ShapeStep::Then then) {
  ShapeStep step{.mask = static_cast<uint32_t>((uint64_t{1} << bytes.size()) - 1),
                 .size = static_cast<uint8_t>(bytes.size()),
                 .then = then};
  std::ranges::copy(bytes, step.bytes.begin());
  return step;
}

int64_t whole_number_of(const JsonScalar& scalar) {
  const bool is_negative = *scalar.begin == '-';
  const char* at = scalar.begin + (is_negative ? 1 : 0);
  int64_t number = 0;
  for (const char* end = scalar.begin + scalar.size; at < end;) {
    const size_t digits = static_cast<size_t>(end - at - 1) % 8 + 1;
    uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    number = number * 100'000'000 + digits_in(word, digits).value_or(0);
    at += digits;
  }
  return is_negative ? -number : number;
}

Value fraction_of(const JsonScalar& scalar) {
  if (Value digits = Value::of_padded_text(scalar.begin, scalar.size); convert_short_fraction(digits))
    return digits;
  double number = 0;
  std::from_chars(scalar.begin, scalar.begin + scalar.size, number);
  return Value::of_float(number);
}

}  // namespace

bool JsonShapes::learn(std::string_view line, JsonLines& lines) {
  if (shapes_ == kMostShapes || steps_.size() > kMostSteps || line.size() > kMostShapedBytes ||
      line.find('\n') != std::string_view::npos)
    return false;
  const std::vector<std::string_view> gaps = gaps_of(line);
  if (gaps.size() > kMostScalars) return false;
  // With its place for each scalar, the line shows where the paths lead, and that its gaps are sound.
  std::string numbered(gaps.front());
  for (size_t place = 0; place + 1 < gaps.size(); ++place)
    (numbered += std::to_string(place)) += gaps[place + 1];
  numbered.append(simdjson::SIMDJSON_PADDING, ' ');
  simdjson::dom::element root;
  if (lines.parse_padded({numbered.data(), numbered.size() - simdjson::SIMDJSON_PADDING}, root) !=
      simdjson::SUCCESS)
    return false;
  std::vector<uint16_t> picked;
  for (const JsonPath& path : paths_) {
    simdjson::dom::element found = root;
    uint64_t place = kNowhere;
    if (path.follow(found) && found.get(place) != simdjson::SUCCESS) return false;
    picked.push_back(static_cast<uint16_t>(place));
  }
  if (!add_steps(gaps)) return false;
  picked_.insert(picked_.end(), picked.begin(), picked.end());
  ++shapes_;
  return true;
}

bool JsonShapes::add_steps(std::span<const std::string_view> gaps) {
  using enum ShapeStep::Then;
  std::vector<ShapeStep> wanted;
  for (std::string_view gap : gaps) {
    for (; gap.size() > ShapeStep::kMostBytes; gap.remove_prefix(ShapeStep::kMostBytes))
      wanted.push_back(step_of(gap.substr(0, ShapeStep::kMostBytes), MoreBytes));
    wanted.push_back(step_of(gap, Scalar));
  }
  wanted.back().then = End;

  auto next = wanted.begin();
  for (size_t known = 0; !steps_.empty();) {
    ShapeStep& step = steps_[known];
    if (step.bytes == next->bytes && step.then == next->then) {
      if (++next == wanted.end()) return false;
      known = step.next;
    } else if (step.other != 0) {
      known = step.other;
    } else {
      step.other = static_cast<uint16_t>(steps_.size());
      break;
    }
  }
  for (; next != wanted.end(); ++next) {
    next->next = next->then == End ? shapes_ : static_cast<uint16_t>(steps_.size() + 1);
    steps_.push_back(*next);
  }
  return true;
}

void JsonShapes::forget() {
  steps_.clear();
  picked_.clear();
  shapes_ = 0;
}

bool JsonShapes::pick(JsonLines& lines, size_t index, Value* values, TextStore& store) {
  const std::string_view line = lines.line(index);
  if (shapes_ == 0 || line.empty() || line.size() > kMostShapedBytes) return false;
  const auto [end, unchecked] = match_shape(steps_.data(), line, scalars_.data());
  if (end == nullptr || unchecked > kMostUnchecked) return false;
  const std::span<const uint16_t> picked =
      std::span(picked_).subspan(end->next * paths_.size(), paths_.size());
  Value* value = values;
  for (const uint16_t place : picked) {
    const JsonScalar& scalar = scalars_[place];
    if (scalar.form == Form::Whole) {
      *value = Value::of_int(whole_number_of(scalar));
    } else if (scalar.form == Form::Text) {
      *value = lines.lasting(index, Value::of_padded_text(scalar.begin + 1, scalar.size - 2), store);
    } else if (scalar.form == Form::Fraction) {
      *value = fraction_of(scalar);
    } else {
      *value = scalar.form == Form::Null ? Value() : Value::of_bool(scalar.form == Form::True);
    }
    ++value;
  }
  return unchecked == 0 || check_scalars(unchecked, picked, lines, values, store);
}

bool JsonShapes::check_scalars(size_t unchecked, std::span<const uint16_t> picked, JsonLines& lines,
                               Value* values, TextStore& store) const {
  for (size_t place = 0; unchecked > 0; ++place) {
    const JsonScalar& scalar = scalars_[place];
    if (scalar.form != Form::Unchecked) continue;
    --unchecked;
    simdjson::dom::element parsed;
    if (lines.parse_padded({scalar.begin, scalar.size}, parsed) != simdjson::SUCCESS) return false;
    for (size_t path = 0; path < picked.size(); ++path) {
      if (picked[path] == place) values[path] = value_of(parsed, store);
    }
  }
  return true;
}

}  // namespace storm
