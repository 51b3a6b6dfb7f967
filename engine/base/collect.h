#pragma once

#include <functional>
#include <vector>

namespace storm {

/// A vector of what the function or member gives for each item, in order.
template <typename Items, typename Projection>
auto collect(const Items& items, Projection projection) {
  std::vector<std::decay_t<std::invoke_result_t<Projection&, decltype(*std::begin(items))>>> results;
  results.reserve(std::size(items));
  for (const auto& item : items) results.push_back(std::invoke(projection, item));
  return results;
}

}  // namespace storm
