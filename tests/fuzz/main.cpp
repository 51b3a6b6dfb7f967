#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.h"

/// One program holds all targets, and the environment says which one libFuzzer tries.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  static const char* const kName = secure_getenv("STORM_FUZZ_TARGET");
  static const storm::fuzz::Target kTarget = storm::fuzz::targets().at(kName != nullptr ? kName : "");
  kTarget({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
