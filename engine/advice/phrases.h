#pragma once

#include <string>

#include "engine/advice/key_sample.h"

namespace storm {

/// "600,000", "12.5", "0.25".
std::string amount(double number);
/// "50 µs", "1.5 ms", "80 s".
std::string time_span(double seconds);
/// "25%", "0.4%".
std::string percent(double share);
/// `"#worldcup"`, `("uk", 7)`.
std::string key_name(const Key& key);

}  // namespace storm
