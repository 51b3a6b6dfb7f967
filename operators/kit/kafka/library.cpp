#include "operators/kit/kafka/library.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "engine/base/errors.h"

namespace storm::kafka {
namespace {

void* loaded(void* result) {
  if (result == nullptr) throw RunError(fmt::format("Kafka needs librdkafka 2: {}", dlerror()));
  return result;
}

template <typename Function>
void look_up(void* file, const char* name, Function& function) {
  function = reinterpret_cast<Function>(loaded(dlsym(file, name)));
}

Library load_library() {
  void* file = loaded(dlopen("librdkafka.so.1", RTLD_NOW));
  Library library{};
#define STORM_KAFKA_LOOK_UP(name) look_up(file, "rd_kafka_" #name, library.name);
  STORM_KAFKA_FUNCTIONS(STORM_KAFKA_LOOK_UP)
#undef STORM_KAFKA_LOOK_UP
  look_up(file, "rd_kafka_new", library.new_client);
  // Before that, stopping one partition could drop the fetched messages of another.
  if (library.version() < release(2, 0))
    throw RunError("Kafka needs librdkafka 2, but an older one is installed");
  return library;
}

}  // namespace

const Library& rd() {
  static const Library kLibrary = load_library();
  return kLibrary;
}

}  // namespace storm::kafka
