#include "operators/kit/join/waiting_origins.h"

#include <array>
#include <bit>
#include <utility>

namespace storm {

void WaitingOrigins::count_given(size_t rows) {
  given_before_ = std::exchange(given_, given_ + rows);
}

void WaitingOrigins::add(Origin origin) {
  if (marks_.empty() || marks_.back().given_before != given_before_)
    marks_.push_back({given_before_, origins_.size()});
  const auto bytes = std::bit_cast<std::array<char, sizeof origin>>(origin);
  origins_.add("", {bytes.data(), bytes.size()});
}

void WaitingOrigins::start() {
  reader_.start(origins_);
  read_ = 0;
}

Origin WaitingOrigins::next() {
  if (read_++ > 0) reader_.next();
  std::array<char, sizeof(Origin)> bytes{};
  reader_.record().payload().copy(bytes.data(), bytes.size());
  return std::bit_cast<Origin>(bytes);
}

void WaitingOrigins::settle() {
  while (marks_.size() > 1 && marks_[1].first < read_) marks_.pop_front();
}

void WaitingOrigins::clear() {
  origins_.clear();
  marks_.clear();
}

}  // namespace storm
