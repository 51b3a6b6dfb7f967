#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/api/operator.h"
#include "operators/kit/files/line_splitter.h"

namespace storm {

/// A task of a `line-reader` with `follow`, whose inputs are not just stdin. The first task follows all the
/// files, since a rotation can turn any of them into another, and never ends.
std::unique_ptr<Spout> make_line_follower(const LineOptions& options,
                                          const std::vector<std::string>& old_dirs, Context& context);

/// As SpoutPlan::positions.
std::vector<std::string> followed_positions(std::span<StateReader> states);

}  // namespace storm
