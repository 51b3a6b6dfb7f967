#pragma once

#include <map>
#include <memory>

#include "engine/api/java_class.h"
#include "engine/api/planning.h"
#include "engine/config/class_path.h"

namespace storm {

struct OperatorSpec;

/// The objects that a topology asks a JVM for.
struct ObjectOrder {
  struct Item {
    /// Of its own. That of an entry of `components` is its id behind a colon.
    std::string key;
    JavaUse use;
    /// The map with `className`.
    Node written;
    /// If so, it is made only if its class is on the class path, or another that is made refers to it.
    bool has_stand_in = false;
  };

  ClassPath class_path;
  /// The topology's.
  std::string folder;
  Node config;
  std::vector<Item> items;
};

/// One of those, or one of the spouts, bolts and groupings that a `topologySource` has made.
struct LoadedObject {
  /// One stream into a bolt of a `topologySource`.
  struct Subscription {
    std::string from;
    std::string stream;
    /// One of grouping_names.
    std::string grouping;
    std::vector<std::string> fields;
    /// Of a custom grouping.
    std::string grouping_key;
  };

  std::string key;
  std::string class_name;
  /// Why it has not been made. It is empty if the cause is another object's mistake.
  std::optional<std::string> mistake;

  // Of a spout or a bolt, from its own configuration.
  std::optional<Duration> tick;
  std::optional<size_t> tasks;
  std::optional<size_t> most_tasks;

  // Of one from a `topologySource`.
  std::optional<std::string> id;
  bool is_spout = false;
  size_t executors = 1;
  std::vector<Subscription> inputs;
};

/// Who reads a stream of a Java component. Only if all are Java too can each object keep its class.
enum class Readers : uint8_t { OnlyJava, Others };

/// A grouping of some Java class, for a stream.
struct LoadedGrouping {
  std::string name;
  std::function<GroupingFactory(const Input&)> plan;
};

class LoadedClasses {
 public:
  virtual ~LoadedClasses() = default;

  /// For ClassPath::answer.
  virtual const std::string& answer() const = 0;
  /// Without those that are left to their stand-ins.
  virtual const std::vector<LoadedObject>& objects() const = 0;

  // What these give keeps the JVM for as long as it needs it.
  /// `readers` is by stream, of those that are read.
  virtual std::shared_ptr<const OperatorSpec> operator_for(const LoadedObject& object,
                                                           std::map<std::string, Readers> readers) = 0;
  virtual std::shared_ptr<const LoadedGrouping> grouping_for(const LoadedObject& object,
                                                             std::string receiver) = 0;
};

/// Throws a RunError if there is no JVM to be had.
using ClassLoader = std::shared_ptr<LoadedClasses> (*)(const ObjectOrder&);

}  // namespace storm
