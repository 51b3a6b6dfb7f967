#pragma once

#include <map>
#include <memory>
#include <string>

#include "engine/config/diagnostics.h"

namespace storm {

using Properties = std::map<std::string, std::string, std::less<>>;

/// Adds the entries of UTF-8 text in the syntax of Java's properties files. The last of a key wins.
void parse_properties(const std::shared_ptr<const SourceText>& source, Properties& properties,
                      Diagnostics& diagnostics);

}  // namespace storm
