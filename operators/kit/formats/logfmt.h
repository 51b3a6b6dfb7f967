#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "engine/tuple/text_store.h"

namespace storm {

/// Splits a line such as `level=info msg="a b" cached` into its keys and values, which are text; a key alone
/// has `true`. Long text refers to the line or is kept by the store. Gives why it is no such line, or
/// nothing.
std::string_view split_logfmt(std::string_view line, std::vector<std::pair<std::string_view, Value>>& pairs,
                              TextStore& store);

}  // namespace storm
