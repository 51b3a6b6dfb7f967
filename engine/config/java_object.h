#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/config/node.h"

namespace storm {

struct JavaObject;

struct JavaArgument {
  Node written;
  /// What `{ref: id}` names. The refs in that object's own arguments are checked but not followed.
  std::shared_ptr<const JavaObject> object;
  /// It holds a ref that names nothing, which has been reported.
  bool dangling = false;
};

/// A call of a method, a static factory or, if the name is null, the constructor.
struct JavaCall {
  Node name;
  std::vector<JavaArgument> args;
};

/// An object as a Flux file asks for it. Its class stands for something of our own, or is on the class path.
struct JavaObject {
  Node written;
  Node class_name;
  JavaCall make;
  /// The setters of its `properties`, then its `configMethods`.
  std::vector<JavaCall> calls;

  /// The class without its package.
  std::string short_name() const { return class_name.text.substr(class_name.text.rfind('.') + 1); }
};

}  // namespace storm
