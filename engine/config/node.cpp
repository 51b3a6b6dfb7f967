#include "engine/config/node.h"

#include <limits>
#include <utility>

#include "engine/base/text.h"

namespace storm {
namespace {

/// Numbers only in the spellings that lose nothing: no leading zero or plus, no int too large to hold.
std::optional<Value> plain_number(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  if (text.starts_with('+') || (digits.size() > 1 && digits[0] == '0' && is_digit(digits[1]))) return {};
  if (digits == ".inf")
    return Value::of_float((text == digits ? 1 : -1) * std::numeric_limits<double>::infinity());
  if (text == ".nan") return Value::of_float(std::numeric_limits<double>::quiet_NaN());
  const std::optional<Value> number = parse_number(text);
  if (number && number->is_float() && text.find_first_of(".eE") == std::string_view::npos) return {};
  return number;
}

}  // namespace

Node Node::scalar(std::string text, Place place) {
  return {.shape = Shape::Scalar, .text = std::move(text), .place = std::move(place)};
}

Node Node::empty(Shape shape, Place place) {
  return {.shape = shape, .place = std::move(place)};
}

const Node* Node::find(std::string_view key) const {
  for (size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].text == key) return &items[i];
  }
  return nullptr;
}

Node* Node::find(std::string_view key) {
  return const_cast<Node*>(std::as_const(*this).find(key));
}

Node& Node::set(const Node& key, Node value) {
  if (Node* present = find(key.text)) return *present = std::move(value);
  keys.push_back(key);
  return items.emplace_back(std::move(value));
}

std::optional<Node> Node::take(std::string_view key) {
  Node* found = find(key);
  if (found == nullptr) return std::nullopt;
  Node taken = std::move(*found);
  const auto position = found - items.data();
  keys.erase(keys.begin() + position);
  items.erase(items.begin() + position);
  return taken;
}

std::optional<size_t> quoted_scalar_size(std::string_view yaml) {
  const char mark = yaml.front();
  for (size_t i = 1; i < yaml.size(); ++i) {
    if (yaml.substr(i).starts_with(mark == '"' ? "\\" : "''")) {
      ++i;
    } else if (yaml[i] == mark) {
      return i + 1;
    }
  }
  return std::nullopt;
}

Value Node::value() const {
  if (!is_scalar()) return {};
  if (quoted) return Value::of_text(text);
  if (text == "true" || text == "True" || text == "TRUE") return Value::of_bool(true);
  if (text == "false" || text == "False" || text == "FALSE") return Value::of_bool(false);
  return plain_number(text).value_or(Value::of_text(text));
}

}  // namespace storm
