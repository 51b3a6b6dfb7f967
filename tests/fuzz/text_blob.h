#pragma once

#include <string>
#include <string_view>

#include "engine/api/state.h"
#include "tests/fuzz/targets.h"

namespace storm::fuzz {

class TextBlob final : public Blob {
 public:
  explicit TextBlob(std::string_view bytes) : bytes_(bytes) {}

  uint64_t size() const override { return bytes_.size(); }
  void read(uint64_t offset, std::span<char> out) const override {
    require(bytes_.copy(out.data(), out.size(), offset) == out.size(), "a blob is read within its size");
  }

 private:
  std::string bytes_;
};

}  // namespace storm::fuzz
