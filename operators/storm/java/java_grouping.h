#pragma once

#include "engine/api/grouping.h"
#include "engine/api/planning.h"
#include "operators/storm/java/jvm.h"

namespace storm::java {

/// For the CustomStreamGrouping with this key, on a stream into the component `receiver`.
GroupingFactory plan_java_grouping(std::shared_ptr<Jvm> jvm, std::string key, std::string receiver,
                                   const Input& input, bool holds_objects);

}  // namespace storm::java
