#include "operators/storm/multilang/shell_options.h"

#include <algorithm>

namespace storm {

bool ShellConfig::has_room_for_errors() const {
  return std::ranges::find(streams, kErrorsStream, &StreamSpec::name) == streams.end();
}

std::vector<OptionSpec> shell_options() {
  return {command_option(),
          {.name = "fields", .type = OptionType::Fields, .help = "The fields of its default stream."},
          {.name = "streams", .type = OptionType::Map, .help = "Further streams, each with its fields."},
          env_option(),
          {.name = "config",
           .type = OptionType::Map,
           .help = "Laid over the topology's config in what the child is handed."}};
}

ShellConfig plan_shell(const Planning& planning) {
  const Options& options = planning.options();
  const std::vector<std::string> fields = options.texts("fields");
  ShellConfig config{
      .command = plan_command(planning),
      .streams = planning.declared_streams(fields.empty() ? std::nullopt : std::optional(fields)),
      .default_stream = planning.stream({}).name};
  if (options.has("config")) config.config = options.node("config");
  return config;
}

}  // namespace storm
