#include "engine/api/registry.h"

namespace storm {

/// What to use in place of the classes that stand for no operator.
JavaPackage other_classes() {
  using enum JavaUse;
  return {
      .advice = {
          {Spout, "Kafka", "use type: kafka-reader"},
          {Spout, "Hdfs", "read the files with type: line-reader"},
          {Spout, "", "use a type that storm-run operators lists, or type: shell-spout for your own program"},
          {Bolt, "JoinBolt", "use type: co-group with a window"},
          {Bolt, "RollingCount", "use type: counter with a window"},
          {Bolt, "Rankings", "use type: ranker"},
          {Bolt, "WordCount", "use type: counter"},
          {Bolt, "SplitSentence", "use type: normalizer"},
          {Bolt, "Printer", "use type: printer"},
          {Bolt, "Kafka", "use type: kafka-writer"},
          {Bolt, "Hdfs", "write a file with type: printer and a path"},
          {Bolt, "",
           "use a type that storm-run operators lists, such as script for Lua or shell for your own program"},
          {Grouping, "", R"(write the grouping in "lua" instead)"},
          {Argument, "kafka", R"(give its settings to a kafka-reader or kafka-writer as "options" instead)"},
          {Argument, "", R"(give its settings to the spout or bolt as "options" instead)"},
          {Source, "", R"(list its parts under "spouts", "bolts" and "streams" instead)"},
          {Hook, "", "remove the hook, and do its work before or after the run"},
      }};
}

}  // namespace storm
