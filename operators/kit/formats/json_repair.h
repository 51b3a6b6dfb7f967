#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace storm {

/// Strict JSON for what programs really write: half a surrogate pair becomes U+FFFD, `NaN` and `Infinity`
/// null, and a whole number past 64 bits a string of its digits. Nothing if the text has none of these.
std::optional<std::string> repair_json(std::string_view json);

}  // namespace storm
