#include "engine/topology/substitution.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "engine/base/text.h"
#include "engine/base/units.h"

namespace storm {
namespace {

constexpr size_t kMostInserted = 64 * kMiB;
constexpr std::string_view kEnvironment = "ENV-";
constexpr std::string_view kPlainHint = "for a plain ${, write $${";

// Inside [ ] and { }, YAML would take the brackets of an unquoted placeholder for its own. While it is
// parsed they are control characters, which YAML does not allow and so no file holds.
constexpr std::string_view kBrackets = "{}[]";
constexpr std::string_view kMasks = "\x1C\x1D\x1E\x1F";

bool is_in_name(char c) {
  return is_letter_or_digit(c) || !is_ascii(c) || std::string_view("._-/").find(c) != std::string_view::npos;
}

/// Exchanges one set of brackets for the other in each placeholder of a simple name.
void swap_brackets(std::string& text, std::string_view from, std::string_view to) {
  const std::string opening = {'$', from[0]};
  for (size_t at = 0; (at = text.find(opening, at)) != std::string::npos;) {
    size_t end = at + opening.size();
    while (is_in_name(text[end]) || text[end] == from[2] || text[end] == from[3]) ++end;
    for (; text[end] == from[1] && at < end; ++at) {
      if (const size_t bracket = from.find(text[at]); bracket != std::string_view::npos)
        text[at] = to[bracket];
    }
    if (at == end) text[end] = to[1];
    at = end;
  }
}

/// Of `key[3]`, the key and the index.
std::optional<std::pair<std::string, size_t>> split_index(const std::string& name) {
  const size_t open = name.rfind('[');
  if (open == std::string::npos || !name.ends_with(']')) return std::nullopt;
  const std::optional<Value> index = parse_number(name.substr(open + 1, name.size() - open - 2));
  if (!index || !index->is_int() || index->as_int() < 0) return std::nullopt;
  return std::pair(name.substr(0, open), static_cast<size_t>(index->as_int()));
}

bool has_stray_space(const Node& item) {
  return !item.quoted && (item.text.starts_with("\u00A0") || item.text.ends_with("\u00A0"));
}

}  // namespace

std::string escape_placeholders(std::string text) {
  for (size_t at = 0; (at = text.find("${", at)) != std::string::npos; at += 3) text.insert(at, "$");
  return text;
}

std::optional<Node> Substitution::parse(SourceText source) {
  const auto shared = std::make_shared<SourceText>(source);
  swap_brackets(shared->text, kBrackets, kMasks);
  std::optional<Node> document = parse_yaml(shared, *diagnostics_, size_);
  shared->text = std::move(source.text);
  const size_t mistakes = diagnostics_->all().size();
  if (document) replace_in_tree(*document);
  return diagnostics_->all().size() > mistakes || is_past_limit() ? std::nullopt : std::move(document);
}

bool Substitution::is_past_limit() const {
  return inserted_ > kMostInserted || size_.is_past_limit();
}

void Substitution::replace_in_tree(Node& node) {
  if (node.is_scalar()) replace_in_scalar(node);
  for (Node& item : node.items) replace_in_tree(item);
  std::set<std::string_view> seen;
  for (Node& key : node.keys) {
    replace_in_scalar(key);
    if (!seen.insert(key.text).second)
      diagnostics_->error(key.place, fmt::format("the key {} is repeated", quote(key.text)));
  }
}

void Substitution::replace_in_scalar(Node& scalar) {
  swap_brackets(scalar.text, kMasks, kBrackets);
  if (scalar.text.find("${") == std::string::npos) return;
  std::string done;
  bool replaced = false;
  std::string_view rest = scalar.text;
  // Each placeholder is shown at its own place, which in a block of text may be many lines down.
  size_t search_from = scalar.place.offset;
  for (size_t open = 0; (open = rest.find("${")) != std::string_view::npos && inserted_ <= kMostInserted;) {
    const size_t written_at = scalar.place.source->text.find("${", search_from);
    const Place place{scalar.place.source,
                      written_at == std::string::npos ? scalar.place.offset : written_at};
    search_from = std::min(written_at, scalar.place.source->text.size()) + 1;
    const bool escaped = open > 0 && rest[open - 1] == '$';
    done += rest.substr(0, open);
    rest.remove_prefix(escaped ? open + 1 : open);
    if (escaped) continue;

    const size_t close = rest.find_first_of("}\n");
    if (close == std::string_view::npos || rest[close] != '}') {
      diagnostics_->error(place, "this ${ is never closed", std::string(kPlainHint));
      break;
    }
    const std::string name(rest.substr(2, close - 2));
    std::string value = value_of(name, place).value_or(std::string(rest.substr(0, close + 1)));
    rest.remove_prefix(close + 1);
    // Java keeps the unseen spaces at the end of a property, but YAML drops them from an unquoted scalar.
    if (rest.empty() && !scalar.quoted && !name.starts_with(kEnvironment) && !trim(value).empty())
      value.erase(value.find_last_not_of(" \t") + 1);
    done += value;
    replaced = true;
    inserted_ += value.size();
    if (inserted_ > kMostInserted) {
      diagnostics_->error(place, fmt::format("the values of the placeholders pass the limit of {}",
                                             format_size(kMostInserted)));
    }
  }
  done.append(rest);
  if (replaced) scalar.unresolved = std::make_shared<const std::string>(scalar.text);
  scalar.text = std::move(done);
}

std::optional<std::string> Substitution::value_of(const std::string& name, const Place& place) {
  if (!name.starts_with(kEnvironment)) {
    const auto item = properties_.contains(name) ? std::nullopt : split_index(name);
    return item ? list_item(item->first, item->second, place) : property(name, place);
  }
  const std::string variable = name.substr(kEnvironment.size());
  const char* value = secure_getenv(variable.c_str());
  if (value != nullptr && is_utf8(value)) return value;
  diagnostics_->error(place, fmt::format("the environment variable {} is not {}", quote(variable),
                                         value == nullptr ? "set" : "UTF-8 text"));
  return std::nullopt;
}

std::optional<std::string> Substitution::property(const std::string& key, const Place& place) const {
  if (const auto found = properties_.find(key); found != properties_.end()) return found->second;
  std::vector<std::string> keys;
  for (const auto& entry : properties_) keys.push_back(entry.first);
  std::string hint = keys.empty() ? "give it in --properties FILE" : suggest(key, keys);
  if (secure_getenv(key.c_str()) != nullptr)
    hint = fmt::format("for the environment variable, write ${{{}{}}}", kEnvironment, key);
  diagnostics_->error(place, fmt::format("the property {} is not set", quote(key)),
                      hint.ends_with('?') ? hint : fmt::format("{}; {}", hint, kPlainHint));
  return std::nullopt;
}

const Node& Substitution::as_list(const std::string& key, const std::string& text) {
  const auto [entry, is_new] = lists_.try_emplace(key);
  if (is_new) {
    Diagnostics faults;
    std::optional<Node> list = parse_yaml(std::make_shared<SourceText>(SourceText{key, text}), faults);
    if (list && !faults.has_errors()) entry->second = std::move(*list);
  }
  return entry->second;
}

std::optional<std::string> Substitution::list_item(const std::string& key, size_t index, const Place& place) {
  const std::optional<std::string> text = property(key, place);
  if (!text) return std::nullopt;
  const Node& list = as_list(key, *text);
  if (!list.is_list()) {
    diagnostics_->error(place, fmt::format("the property {} is no list but {}", quote(key), quote(*text)),
                        R"(write a list as ["a", "b"])");
  } else if (std::ranges::any_of(list.items, has_stray_space)) {
    diagnostics_->error(
        place, fmt::format("the property {} has a no-break space (U+00A0) between its items", quote(key)));
  } else if (index >= list.items.size()) {
    diagnostics_->error(
        place, fmt::format("the property {} has only {}", quote(key), count_of(list.items.size(), "item")),
        "the first is [0]");
  } else if (!list.items[index].is_scalar()) {
    diagnostics_->error(place, fmt::format("item {} of the property {} is not text", index, quote(key)));
  } else {
    return list.items[index].text;
  }
  return std::nullopt;
}

}  // namespace storm
