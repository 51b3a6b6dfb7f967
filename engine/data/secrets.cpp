#include "engine/data/secrets.h"

#include <algorithm>
#include <array>

#include "engine/data/text.h"

namespace storm {
namespace {

constexpr std::array<std::string_view, 5> kSecretEndings = {".password", ".passphrase", ".secret", ".key.pem",
                                                            ".config"};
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
  for (size_t i = 1; i < text.size(); ++i) {
    if (text.substr(i).starts_with(mark == '"' ? "\\" : "''")) {
      ++i;
    } else if (text[i] == mark) {
      return i + 1;
    }
  }
  return text.size();
}

}  // namespace

bool is_secret_key(std::string_view key) {
  return (key.starts_with("sasl.") || key.starts_with("ssl.")) &&
         std::ranges::any_of(kSecretEndings, [&](std::string_view ending) { return key.ends_with(ending); });
}

std::string mask_secrets(std::string line) {
  const std::string_view text = line;
  const size_t brace = text.find('{');
  for (size_t sign = 0; (sign = text.find_first_of(":=", sign)) != std::string::npos; ++sign) {
    const size_t start = text.find_first_not_of(' ', sign + 1);
    if (start == std::string::npos || !ends_in_suspect_key(text.substr(0, sign))) continue;
    const std::string_view value = text.substr(start, value_length(text.substr(start), brace < sign));
    if (value.starts_with("${") || value.starts_with("\"${")) continue;
    std::fill_n(line.data() + start, value.size(), '*');
  }
  return line;
}

}  // namespace storm
