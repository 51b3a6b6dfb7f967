#pragma once

#include <string>
#include <string_view>

namespace storm {

/// In quotes, if a shell would take it for more than text.
std::string shell_word(std::string_view text);

}  // namespace storm
