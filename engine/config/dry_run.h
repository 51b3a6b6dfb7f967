#pragma once

#include <cstdint>

namespace storm {

/// What a run leaves as it is.
enum class DryRun : uint8_t {
  No,
  /// Other systems, such as Kafka, unless a component's options say otherwise. For test cases.
  Services,
  /// Those and all files. For advice.
  Everything,
};

}  // namespace storm
