#include "operators/builtins.h"

namespace storm {

// Each line names a function that its operator's file defines.
#define STORM_REGISTER(Spec, function) \
  extern Spec function();              \
  registry.add(function())

Registry builtin_registry() {
  Registry registry;
  STORM_REGISTER(OperatorSpec, line_reader_operator);
  STORM_REGISTER(OperatorSpec, csv_reader_operator);
  STORM_REGISTER(OperatorSpec, values_operator);
  STORM_REGISTER(OperatorSpec, generator_operator);
  STORM_REGISTER(OperatorSpec, shell_spout_operator);
  STORM_REGISTER(OperatorSpec, kafka_reader_operator);

  STORM_REGISTER(OperatorSpec, normalizer_operator);
  STORM_REGISTER(OperatorSpec, json_parser_operator);
  STORM_REGISTER(OperatorSpec, logfmt_parser_operator);
  STORM_REGISTER(OperatorSpec, regex_parser_operator);
  STORM_REGISTER(OperatorSpec, blocklist_operator);
  STORM_REGISTER(OperatorSpec, filter_operator);
  STORM_REGISTER(OperatorSpec, map_operator);
  STORM_REGISTER(OperatorSpec, unnest_operator);
  STORM_REGISTER(OperatorSpec, script_operator);
  STORM_REGISTER(OperatorSpec, dedupe_operator);
  STORM_REGISTER(OperatorSpec, counter_operator);
  STORM_REGISTER(OperatorSpec, aggregate_operator);
  STORM_REGISTER(OperatorSpec, ranker_operator);
  STORM_REGISTER(OperatorSpec, co_group_operator);
  STORM_REGISTER(OperatorSpec, hash_join_operator);
  STORM_REGISTER(OperatorSpec, stream_join_operator);
  STORM_REGISTER(OperatorSpec, work_operator);
  STORM_REGISTER(OperatorSpec, shell_operator);
  STORM_REGISTER(OperatorSpec, pipe_operator);

  STORM_REGISTER(OperatorSpec, printer_operator);
  STORM_REGISTER(OperatorSpec, discard_operator);
  STORM_REGISTER(OperatorSpec, kafka_writer_operator);
  registry.set_default_sink("printer");

  STORM_REGISTER(GroupingSpec, first_letter_grouping);
  STORM_REGISTER(ScriptGroupingPlanner, lua_grouping);

  STORM_REGISTER(OperatorSpec, random_words_operator);
  STORM_REGISTER(OperatorSpec, count_one_operator);
  STORM_REGISTER(OperatorSpec, window_size_operator);
  STORM_REGISTER(JavaPackage, example_classes);
  STORM_REGISTER(JavaPackage, window_classes);
  STORM_REGISTER(JavaPackage, grouping_classes);
  STORM_REGISTER(JavaPackage, shell_classes);
  STORM_REGISTER(JavaPackage, other_classes);
  STORM_REGISTER(ClassLoader, java_class_loader);
  return registry;
}

}  // namespace storm
