#include "engine/advice/phrases.h"

#include <fmt/core.h>

#include "engine/base/text.h"

namespace storm {

std::string amount(double number) {
  constexpr double kMostWhole = 1e18;
  if (number >= 100 && number < kMostWhole) return with_commas(static_cast<uint64_t>(std::llrint(number)));
  return fmt::format("{:.3g}", number);
}

std::string time_span(double seconds) {
  if (seconds == 0 || seconds >= 0.9995) return amount(seconds) + " s";
  if (seconds >= 0.9995e-3) return amount(seconds * 1e3) + " ms";
  return seconds >= 0.9995e-6 ? amount(seconds * 1e6) + " µs" : amount(seconds * 1e9) + " ns";
}

std::string percent(double share) {
  return share < 0.1 ? fmt::format("{:.2g}%", 100 * share) : fmt::format("{:.0f}%", 100 * share);
}

std::string key_name(const Key& key) {
  const std::vector<std::string> parts = collect(key, [](const KeyPart& part) {
    if (part.kind == Kind::Text) return quote(part.text);
    return part.kind == Kind::Null ? "null" : part.text;
  });
  return parts.size() == 1 ? parts.front() : "(" + join(parts) + ")";
}

}  // namespace storm
