#include "engine/advice/production/production_advice.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "tests/fuzz/targets.h"

namespace storm::fuzz {

/// Saved replies of Storm's REST API.
void figures(std::string_view input) {
  try {
    const std::vector<SavedReplies> files = {{"ui.json", std::string(input)}};
    const ProductionFigures measured = read_figures(files);
    const Advice advice = advise_production(measured, {}).advice;
    require(is_utf8(join(advice.paragraphs)), "advice is UTF-8");
    for (size_t index = 0; index < advice.sizes.size(); ++index) {
      require(advice.sizes[index].executors <= advice.sizes[index].tasks, "every executor has a task");
      require(advice.sizes[index].executors >= measured.components[index].executors,
              "no executor is taken away");
    }
  } catch (const UsageError& error) {
    require(is_utf8(error.what()), "a message is UTF-8");
  }
}

}  // namespace storm::fuzz
