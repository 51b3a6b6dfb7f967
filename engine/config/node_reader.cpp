#include "engine/config/node_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"

namespace storm {
namespace {

/// Of a quantity that was refused: whether it has a number and one of the units that `parse` knows.
template <typename Parse>
bool is_only_too_large(const std::string& text, Parse parse) {
  const size_t unit = std::min(text.find_first_not_of("0123456789."), text.size());
  return parse_number(text.substr(0, unit)) && parse("1" + text.substr(unit));
}

}  // namespace

std::nullopt_t NodeReader::expected(const Node& node, std::string_view what, std::string_view wanted,
                                    std::string hint) const {
  if (node.is_null()) {
    diagnostics_->error(node.place, fmt::format("{} has no value; it must be {}", what, wanted),
                        "put text in quotes if it starts with # or is null or ~");
    return std::nullopt;
  }
  std::string found = node.is_list() ? "a list" : "a map";
  if (node.is_scalar()) found = (node.quoted ? "the quoted text " : "") + quote(node.text);
  diagnostics_->error(node.place, fmt::format("{} must be {}, not {}", what, wanted, found), std::move(hint));
  return std::nullopt;
}

std::optional<std::string> NodeReader::text(const Node& node, std::string_view what) const {
  if (!node.is_scalar()) return expected(node, what, "text");
  return node.text;
}

std::optional<bool> NodeReader::flag(const Node& node, std::string_view what) const {
  if (node.value().kind() != Kind::Bool) return expected(node, what, "true or false");
  return node.value().as_bool();
}

std::optional<int64_t> NodeReader::integer(const Node& node, std::string_view what, int64_t least,
                                           int64_t most) const {
  const Value value = as_key(node.value());
  if (value.is_int() && value.as_int() >= least && value.as_int() <= most) return value.as_int();
  return expected(node, what,
                  most == kNoLimit ? fmt::format("a whole number of at least {}", least)
                                   : fmt::format("a whole number from {} to {}", least, most));
}

std::optional<double> NodeReader::number(const Node& node, std::string_view what) const {
  const Value value = node.value();
  if (value.is_number() && std::isfinite(value.as_number()) && value.as_number() >= 0)
    return value.as_number();
  return expected(node, what, "a number of at least 0");
}

std::optional<Duration> NodeReader::duration(const Node& node, std::string_view what) const {
  if (const auto duration = parse_duration(node.text)) return duration;
  if (is_only_too_large(node.text, parse_duration)) return expected(node, what, "at most 36500d");
  return expected(node, what, "a duration", "write a number and a unit: 50us, 200ms, 5s, 1m, 2h or 1d");
}

std::optional<size_t> NodeReader::size(const Node& node, std::string_view what) const {
  if (const auto bytes = parse_size(node.text)) return bytes;
  if (is_only_too_large(node.text, parse_size)) return expected(node, what, "at most 1048576TiB");
  return expected(node, what, "a size", "write a number and a unit: 64KiB, 256MiB or 2GiB");
}

std::optional<std::vector<std::string>> NodeReader::texts(const Node& node, std::string_view what) const {
  std::vector<std::string> texts;
  for (const Node& item : node.one_or_many()) {
    if (auto one = text(item, node.is_list() ? fmt::format("an item of {}", what) : std::string(what))) {
      texts.push_back(std::move(*one));
    }
  }
  if (texts.size() != node.one_or_many().size()) return std::nullopt;
  return texts;
}

std::optional<size_t> NodeReader::choice(const Node& node, std::string_view what,
                                         std::span<const std::string> choices) const {
  const auto found = std::ranges::find(choices, node.text);
  if (node.is_scalar() && found != choices.end()) return static_cast<size_t>(found - choices.begin());
  return expected(node, what, "one of " + join(choices), suggest(node.text, choices));
}

std::span<const Node> NodeReader::list(const Node& node, std::string_view what) const {
  if (node.is_list()) return node.items;
  expected(node, what, "a list", "start each item with a dash, or put them all in [ ]");
  return {};
}

std::span<const Node> NodeReader::optional_list(const Node& map, std::string_view key) const {
  const Node* node = map.find(key);
  return node == nullptr || node->is_null() ? std::span<const Node>() : list(*node, quote(key));
}

bool NodeReader::map(const Node& node, std::string_view what) const {
  if (!node.is_map()) expected(node, what, "a map of keys and values");
  return node.is_map();
}

bool NodeReader::map(const Node& node, std::string_view what, const std::vector<std::string>& known) const {
  for (const Node& key : node.keys) {
    if (std::ranges::find(known, key.text) != known.end()) continue;
    diagnostics_->error(key.place, fmt::format("unknown key {} in {}", quote(key.text), what),
                        suggest(key.text, known));
  }
  return map(node, what);
}

const Node* NodeReader::required(const Node& map, std::string_view what, std::string_view key) const {
  const Node* value = map.find(key);
  if (value == nullptr) diagnostics_->error(map.place, fmt::format("{} needs \"{}\"", what, key));
  return value;
}

}  // namespace storm
