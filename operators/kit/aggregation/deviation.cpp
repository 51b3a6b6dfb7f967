#include "operators/kit/aggregation/deviation.h"

#include <cmath>

#include "engine/tuple/bytes.h"

namespace storm {

void Deviation::add(const Value& number) {
  sum_.add(number);
  ExactSum alone;
  alone.add(number);
  squares_.add_product(alone, alone);
}

void Deviation::merge(const Deviation& other) {
  sum_.merge(other.sum_);
  squares_.merge(other.squares_);
}

Value Deviation::of_sample() const {
  const auto count = static_cast<int64_t>(sum_.terms());
  if (count < 2) return {};
  const auto exactly = [](int64_t number) {
    ExactSum sum;
    sum.add(Value::of_int(number));
    return sum;
  };
  ExactSum negated;
  negated.add_product(sum_, exactly(-1));
  ExactSum spread;
  spread.add_product(squares_, exactly(count));
  spread.add_product(sum_, negated);
  return Value::of_float(
      std::sqrt(spread.nearest() / static_cast<double>(count) / static_cast<double>(count - 1)));
}

void Deviation::save(std::string& out) const {
  ByteWriter state;
  for (const ExactSum* part : {&sum_, &squares_}) {
    part->save(out);
    state.put_bytes(out);
  }
  out = state.take();
}

Deviation Deviation::restore(std::string_view bytes) {
  ByteReader state(bytes);
  Deviation restored;
  restored.sum_ = ExactSum::restore(state.bytes());
  restored.squares_ = ExactSum::restore(state.bytes());
  return restored;
}

}  // namespace storm
