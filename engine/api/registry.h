#pragma once

#include <string>
#include <variant>
#include <vector>

#include "engine/api/class_loader.h"
#include "engine/api/grouping.h"
#include "engine/api/java_class.h"
#include "engine/api/options.h"
#include "engine/api/planning.h"
#include "engine/api/plans.h"

namespace storm {

/// A sink is a bolt at which results leave the topology.
enum class Role : uint8_t { Spout, Bolt, Sink };

using SpoutPlanner = std::function<SpoutPlan(const Planning&)>;
using BoltPlanner = std::function<BoltPlan(const Planning&)>;
using SinkPlanner = std::function<SinkPlan(const Planning&)>;

/// An operator, declared once. Checking, `storm-run operators` and the tests of the examples use this.
struct OperatorSpec {
  std::string name;
  /// One sentence.
  std::string summary;
  std::vector<OptionSpec> options;
  /// A whole topology that uses it.
  std::string example;
  /// Inputs on the stream `signals` are commands to it, not data.
  bool takes_signals = false;
  /// In the order of Role.
  std::variant<SpoutPlanner, BoltPlanner, SinkPlanner> plan;
  /// It is there to stand for a class of Storm's examples, and is listed apart.
  bool is_stand_in = false;

  Role role() const { return static_cast<Role>(plan.index()); }
};

/// Those that the registry adds to every spout's.
std::vector<OptionSpec> spout_options();

/// A custom grouping that a topology can name.
struct GroupingSpec {
  std::string name;
  std::string summary;
  /// Is given the positions of the grouping's `args`, or of the first field if it has none.
  GroupingFactory (*plan)(const std::vector<size_t>& fields) = nullptr;
};

/// Compiles the `lua` of a custom grouping over the fields of its stream, reporting its mistakes.
using ScriptGroupingPlanner = GroupingFactory (*)(const Node& script, const Input& input,
                                                  Diagnostics& diagnostics);

/// Everything that a topology can name. The engine knows operators only through this.
class Registry {
 public:
  void add(OperatorSpec spec);
  void add(GroupingSpec spec) { groupings_.push_back(std::move(spec)); }
  void add(ScriptGroupingPlanner planner) { script_grouping_ = planner; }
  void add(const JavaPackage& package);
  void add(ClassLoader loader) { class_loader_ = loader; }
  /// Names the sink that gets the results of a topology that has none.
  void set_default_sink(std::string name) { default_sink_ = std::move(name); }

  const std::vector<OperatorSpec>& operators() const { return operators_; }
  const std::vector<GroupingSpec>& groupings() const { return groupings_; }
  const std::vector<JavaClass>& java_classes() const { return java_.classes; }
  const std::vector<JavaAdvice>& java_advice() const { return java_.advice; }
  /// Null if there is none.
  const OperatorSpec* find_operator(std::string_view name) const;
  const GroupingSpec* find_grouping(std::string_view name) const;
  ScriptGroupingPlanner script_grouping() const { return script_grouping_; }
  ClassLoader class_loader() const { return class_loader_; }
  const OperatorSpec& default_sink() const { return *find_operator(default_sink_); }

 private:
  std::vector<OperatorSpec> operators_;
  std::vector<GroupingSpec> groupings_;
  ScriptGroupingPlanner script_grouping_ = nullptr;
  JavaPackage java_;
  ClassLoader class_loader_ = nullptr;
  std::string default_sink_;
};

}  // namespace storm
