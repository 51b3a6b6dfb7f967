#include "engine/api/source.h"

#include <fmt/core.h>

namespace storm {

void Source::begin(Part part) {
  more_follow_ = part.more_follow;
  const std::scoped_lock lock(mutex_);
  parts_.emplace_back(taken_, std::move(part));
}

std::string Source::place(uint64_t position) const {
  const std::scoped_lock lock(mutex_);
  for (size_t i = parts_.size(); i-- > 0;) {
    const auto& [before, part] = parts_[i];
    if (before >= position) continue;
    return fmt::format("{}:{}", part.name, position - before + (part.lines_before ? part.lines_before() : 0));
  }
  return fmt::format("row {} of \"{}\"", position, id_);
}

}  // namespace storm
