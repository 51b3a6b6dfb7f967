#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/api/grouping.h"
#include "engine/config/java_object.h"
#include "engine/config/node_reader.h"

namespace storm {

/// Where in a Flux file a class may stand.
enum class JavaUse : uint8_t { Spout, Bolt, Grouping, Argument, Hook, Source };

/// A constructor, a static factory or a config method, by the number of its arguments.
struct JavaMethod {
  /// Empty for the constructor.
  std::string name;
  size_t least_args = 0;
  size_t most_args = least_args;
};

/// What a spout or bolt of some class comes to.
struct JavaComponent {
  /// A map. The operator checks it as if the user had written it, so it keeps the places of the arguments.
  Node options;
  std::optional<Duration> tick;

  void set(const std::string& option, const Node& value) {
    options.set(Node::scalar(option, value.place), value);
  }
};

/// What a grouping of some class comes to.
struct JavaGrouping {
  GroupingType type = GroupingType::Custom;
  /// Of a type that hashes fields: their names, or none for the first.
  std::optional<Node> fields;
  /// Of a custom one.
  std::string name;
  GroupingFactory make;
};

/// A Java class that a Flux file may name. Its functions get only objects whose calls fit the methods
/// declared here. They report a mistake in an argument, and then give nothing.
struct JavaClass {
  std::string name;
  JavaUse use = JavaUse::Bolt;
  /// The constructor and the static factories.
  std::vector<JavaMethod> makers = {{}};
  std::vector<JavaMethod> methods;

  /// Of a spout or bolt: the operator that it stands for, and its options if it needs any.
  std::string type;
  std::optional<JavaComponent> (*component)(const JavaObject&, Diagnostics&) = nullptr;
  /// Names that replace those of the fields of the operator's first stream.
  std::vector<std::string> fields;

  /// Of a grouping. Is also given the number of receiving tasks.
  std::optional<JavaGrouping> (*grouping)(const JavaObject&, size_t, Diagnostics&) = nullptr;
};

/// What to use in place of the classes that are not known.
struct JavaAdvice {
  JavaUse use = JavaUse::Bolt;
  /// It applies to a class whose name holds this. The first advice that applies is given.
  std::string name_part;
  std::string advice;
};

/// Classes that belong together.
struct JavaPackage {
  std::vector<JavaClass> classes;
  std::vector<JavaAdvice> advice;
};

/// The object that an argument refs, if it is of one of these classes. Else null, which is reported.
/// Its own arguments may be faulty, which is reported elsewhere.
const JavaObject* object_in(const JavaArgument& argument, const std::vector<std::string>& classes,
                            Diagnostics& diagnostics);

}  // namespace storm
