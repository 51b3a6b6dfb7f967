#pragma once

#include <string>
#include <string_view>

#include "engine/tuple/schema.h"

namespace storm {

constexpr std::string_view kDefaultStream = "default";
constexpr std::string_view kSignalsStream = "signals";
constexpr std::string_view kErrorsStream = "errors";
constexpr std::string_view kLateStream = "late";

struct StreamSpec {
  std::string name;
  Schema schema;
  /// The sender names the receiver of each tuple.
  bool direct = false;

  /// As opposed to bad or late tuples.
  bool has_results() const { return name != kErrorsStream && name != kLateStream; }
};

}  // namespace storm
