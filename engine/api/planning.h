#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/api/options.h"
#include "engine/api/plans.h"
#include "engine/config/dry_run.h"
#include "engine/config/node_reader.h"

namespace storm {

/// One stream into a bolt.
struct Input {
  std::string from;
  std::string stream;
  Schema schema;
  /// Of the stream's entry in the topology.
  Place place;
  /// Its rows come through the bolt's combiner, and so have the combiner's fields instead.
  bool combined = false;
  /// It is a `signals` stream into an operator that takes those as commands rather than as data.
  bool signals = false;
};

/// What an operator is given to plan one component. A mistake is reported and planning goes on, so that
/// one pass finds them all; the plan is then never run.
class Planning {
 public:
  Planning(std::string id, Options options, std::vector<Input> inputs, std::string folder,
           Diagnostics& diagnostics, std::vector<std::string> direct_streams = {},
           DryRun dry_run = DryRun::No, std::shared_ptr<Demand> demand = std::make_shared<Demand>());

  const std::string& id() const { return id_; }
  const Options& options() const { return options_; }
  DryRun dry_run() const { return dry_run_; }
  /// In the order of the topology's streams. A bolt has at least one that is not `signals`.
  const std::vector<Input>& inputs() const { return inputs_; }
  /// The first input that is not `signals`.
  const Input& main_input() const;
  /// The topology's folder, and a path written in the topology as seen from the working directory.
  const std::string& folder() const { return folder_; }
  std::string path(const std::string& written) const;

  /// The field of this name, which every input but `signals` must have.
  FieldRef field(const Node& name) const;
  /// The field that the option names, or else each input's first, window bounds aside.
  FieldRef field_or_first(std::string_view option) const;
  /// The fields that the option names; none if it is absent.
  std::vector<FieldRef> fields(std::string_view option) const;
  /// The fields of the main input, which the others must have too.
  std::vector<FieldRef> all_fields() const;
  /// Whether its inputs have windows. It is a mistake if only some do.
  bool input_is_windowed() const;
  /// The field of this name in the `signals` inputs.
  FieldRef signal_field(std::string_view name) const;

  /// For a component that reads records and is given no `fields`: what later ones have asked for so far.
  const std::shared_ptr<Demand>& demand() const { return demand_; }
  /// The two hidden fields that make its stream open. None if no later component needs them.
  std::vector<Field> record_fields() const;
  /// For one that needs all of its inputs' records, if they are open.
  void demand_whole() const;

  /// The stream that a spout's `stream` option names, or else `default`, with these fields and then `more`.
  StreamSpec stream(std::vector<Field> fields, std::span<const FieldRef> more = {}) const;
  /// That of a bolt which passes rows on with these fields. It keeps its inputs' windows and running totals.
  StreamSpec passed_stream(std::vector<Field> fields) const;
  /// The streams of users' own code: `stream` with these fields, if any are given, and those of the option
  /// `streams`.
  std::vector<StreamSpec> declared_streams(const std::optional<std::vector<std::string>>& fields) const;

  /// For a bolt that emits only once all its inputs but `signals` have ended.
  AwaitedInputs await_all(std::string remedy) const;

  /// Whether a field has a name that was looked for in vain, so that the one meant is not known.
  bool is_in_doubt(const Field& field) const { return unresolved_.contains(field.name); }

  Diagnostics& diagnostics() const { return *diagnostics_; }
  NodeReader read() const { return NodeReader(*diagnostics_); }
  /// Reports a mistake at an option, or at the component if that is absent.
  void error(std::string_view option, std::string message, std::string hint = {}) const;

 private:
  FieldRef resolve(std::string_view name, const std::optional<Place>& place, bool in_signals) const;

  std::string id_;
  Options options_;
  std::vector<Input> inputs_;
  std::string folder_;
  Diagnostics* diagnostics_;
  mutable std::set<std::string> unresolved_;
  std::vector<std::string> direct_streams_;
  DryRun dry_run_;
  std::shared_ptr<Demand> demand_;
};

/// The position of a field in an input. If it has none, that is reported with the nearest name.
std::optional<size_t> find_field(const Input& input, std::string_view name, const Place& place,
                                 Diagnostics& diagnostics);

/// That of the field which is meant where none is named. An open stream has none, which is reported with
/// the `key` that would name one.
size_t find_default_field(const Input& input, std::string_view key, const Place& place,
                          Diagnostics& diagnostics);

/// What to say of a name that the schema lacks.
std::string advise_on_field(std::string_view name, const Schema& schema);

}  // namespace storm
