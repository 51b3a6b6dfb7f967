#pragma once

#include <cstddef>
#include <vector>

#include "operators/kit/lua/tokens.h"

namespace storm::lua {

/// One use of `==`, `<` or the like, as positions among tokens. Its operands are [first, sign) and
/// (sign, end).
struct Comparison {
  size_t first;
  size_t sign;
  size_t end;
};

/// Those of code that compiles. One that is part of another comes before it.
std::vector<Comparison> find_comparisons(const Tokens& tokens);

}  // namespace storm::lua
