#include <fmt/core.h>

#include <filesystem>

#include "cli/commands/commands.h"
#include "cli/views/console.h"
#include "cli/views/log.h"
#include "engine/advice/production/production_advice.h"
#include "engine/base/errors.h"
#include "engine/base/file_descriptor.h"
#include "engine/base/text.h"
#include "engine/topology/yaml_writer.h"

namespace storm {

int advise_from_storm_command(const AdviseArguments& arguments) {
  std::vector<SavedReplies> files;
  for (const std::string& path : arguments.from_storm) {
    std::error_code absent;
    if (arguments.write && std::filesystem::equivalent(path, *arguments.write, absent))
      throw UsageError(fmt::format("--write would replace the replies in {}", printable(path)));
    files.push_back({path, read_file(path == "-" ? "/dev/stdin" : path)});
  }
  const ProductionFigures figures = read_figures(files);
  const ProductionAdvice proposal = advise_production(figures, arguments.goal);
  const Advice& advice = proposal.advice;
  print(arguments.json ? advice_json(advice) : join(advice.paragraphs, "\n\n") + "\n");
  if (arguments.json && advice.outcome != Advice::Outcome::Holds) log_line(advice.paragraphs.back());
  if (!arguments.write) return kExitDone;
  if (advice.outcome == Advice::Outcome::Unjudged)
    throw RunError(
        fmt::format("{} is not written, as there is no topology to propose", printable(*arguments.write)));
  write_file(*arguments.write, write_yaml(production_model(figures, proposal)));
  return kExitDone;
}

}  // namespace storm
