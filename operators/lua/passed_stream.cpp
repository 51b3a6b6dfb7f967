#include "operators/lua/passed_stream.h"

#include <algorithm>

namespace storm::lua {

StreamSpec passed_stream(const Planning& planning, std::vector<Field> fields) {
  StreamSpec stream = planning.stream(std::move(fields));
  const std::vector<Input>& inputs = planning.inputs();
  stream.schema.running = std::ranges::any_of(inputs, &Schema::running, &Input::schema);
  stream.schema.windowed = std::ranges::all_of(inputs, &Schema::windowed, &Input::schema);
  return stream;
}

}  // namespace storm::lua
