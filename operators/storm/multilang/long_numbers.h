#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace storm::multilang {

/// Carries the whole numbers that no int holds through a JSON library that would round or refuse them.
/// Each is exchanged for a stand-in, which is an unsigned 64-bit number past the greatest int.
class LongNumbers {
 public:
  /// The JSON with stand-ins.
  std::string hide(std::string_view json);
  /// JSON that was made of some of that, with the numbers as they were.
  std::string restore(std::string_view json) const;

 private:
  static constexpr uint64_t kFirstStandIn = uint64_t{1} << 63;

  std::vector<std::string> numbers_;
};

}  // namespace storm::multilang
