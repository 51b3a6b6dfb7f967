#include "engine/config/secrets.h"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>

#include "engine/base/text.h"

namespace storm {
namespace {

constexpr std::array<std::string_view, 5> kSecretEndings = {".password", ".passphrase", ".secret", ".key.pem",
                                                            ".config"};
/// Wider than those, since a mistake may be in the key itself.
constexpr std::array<std::string_view, 4> kSuspectParts = {"sasl.", "ssl.", "password", "secret"};

/// Whether the text ends in a key, quoted or not, whose value may be a secret.
bool ends_in_suspect_key(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \"'") + 1);
  const std::string key = ascii_lower(text.substr(text.find_last_of(" \t\"'{,=:") + 1));
  return std::ranges::any_of(kSuspectParts,
                             [&](std::string_view part) { return key.find(part) != std::string::npos; });
}

/// Of the value at the front. In doubt it is too long.
size_t value_length(std::string_view text, bool in_braces) {
  const char mark = text.front();
  if (mark != '"' && mark != '\'') return std::min(text.size(), in_braces ? text.find(", ") : text.size());
  return quoted_scalar_size(text).value_or(text.size());
}

/// As in the body of a private key.
bool is_pem_line(std::string_view line) {
  constexpr size_t kPemWidth = 64;
  return line.size() == kPemWidth && has_only_letters_digits_and("+/=", line);
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && has_only_letters_digits_and("._-", name);
}

/// `path` is the keys that lead to the node from a map of `properties`, or nothing outside of one.
void withhold_under(Node& node, const std::optional<std::string>& path,
                    std::vector<std::string>& placeholders) {
  for (size_t i = 0; i < node.items.size(); ++i) {
    Node& item = node.items[i];
    const std::string key = path.value_or("") + (node.is_map() ? node.keys[i].text : "");
    if (item.is_scalar() && is_plain_name(key) && is_secret_key(key)) {
      if (item.unresolved) continue;
      placeholders.push_back("${" + key + "}");
      item.unresolved = std::make_shared<const std::string>(placeholders.back());
      item.quoted = true;
    } else if (path) {
      withhold_under(item, key + ".", placeholders);
    } else {
      withhold_under(item, key == "properties" ? std::optional<std::string>("") : std::nullopt, placeholders);
    }
  }
}

}  // namespace

bool is_secret_key(std::string_view key) {
  return (key.starts_with("sasl.") || key.starts_with("ssl.")) &&
         std::ranges::any_of(kSecretEndings, [&](std::string_view ending) { return key.ends_with(ending); });
}

std::string mask_secrets(std::string line) {
  const std::string_view text = line;
  if (is_pem_line(trim(text))) std::ranges::replace_if(line, std::not_fn(is_space), '*');
  const size_t brace = text.find('{');
  for (size_t sign = 0; (sign = text.find_first_of(":=", sign)) != std::string::npos; ++sign) {
    const size_t start = text.find_first_not_of(' ', sign + 1);
    if (start == std::string::npos || !ends_in_suspect_key(text.substr(0, sign))) continue;
    const std::string_view rest = text.substr(start);
    const bool is_comparison = rest.starts_with("= ");
    if (is_comparison || rest.starts_with("${") || rest.starts_with("\"${") || rest.starts_with("'${"))
      continue;
    std::fill_n(line.data() + start, value_length(rest, brace < sign), '*');
  }
  return line;
}

std::vector<std::string> withhold_secrets(Node& document) {
  std::vector<std::string> placeholders;
  withhold_under(document, std::nullopt, placeholders);
  return placeholders;
}

}  // namespace storm
