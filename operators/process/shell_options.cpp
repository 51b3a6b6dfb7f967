#include "operators/process/shell_options.h"

#include "engine/data/text.h"

namespace storm {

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
  ShellConfig config{.command = plan_command(planning), .default_stream = planning.stream({}).name};
  const auto add = [&](const std::string& name, const std::vector<std::string>& fields) {
    StreamSpec stream{.name = name, .direct = planning.is_read_directly(name)};
    for (const std::string& field : fields) stream.schema.fields.push_back({field});
    config.streams.insert(name == config.default_stream ? config.streams.begin() : config.streams.end(),
                          std::move(stream));
  };
  if (!options.texts("fields").empty()) add(config.default_stream, options.texts("fields"));
  if (options.has("streams")) {
    const Node& named = options.node("streams");
    for (size_t i = 0; i < named.keys.size(); ++i) {
      const std::string& name = named.keys[i].text;
      if (const auto fields = planning.read().texts(named.items[i], "the fields of " + quote(name)))
        add(name, *fields);
    }
  }
  if (options.has("config")) config.config = options.node("config");
  return config;
}

}  // namespace storm
