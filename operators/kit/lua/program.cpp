#include "operators/kit/lua/program.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "operators/kit/lua/code.h"
#include "operators/kit/lua/runner.h"

namespace storm::lua {

Program check_program(const Node& code, std::string label, std::string_view entry, Diagnostics& diagnostics,
                      std::span<const std::string> more_names) {
  Program program{std::move(label), code.text};
  const Code chunk(code, Code::Form::Statements);
  if (const std::optional<Mistake> mistake = chunk.syntax_error()) {
    diagnostics.error(chunk.place(mistake->offset), mistake->message, mistake->hint);
    return program;
  }
  for (const std::string& name : chunk.globals())
    (chunk.assigns(name) ? program.defines : program.uses).insert(name);

  std::vector<std::string> known = Runner::names();
  known.insert(known.end(), more_names.begin(), more_names.end());
  known.insert(known.end(), program.defines.begin(), program.defines.end());
  for (const std::string& name : program.uses) {
    if (std::ranges::count(known, name) + std::ranges::count(library_names(), name) > 0) continue;
    diagnostics.warn(chunk.place_of(name),
                     fmt::format("{} is never given a value, so it is nil", quote(name)),
                     advise_on_name(name, known));
  }

  const std::string function(entry.substr(0, entry.find('(')));
  if (!program.defines.contains(function)) {
    diagnostics.error(
        chunk.place_of(function), fmt::format("{} defines no function {}", program.label, quote(function)),
        chunk.assigns(function) ? "it must not be local" : fmt::format("write: function {} … end", entry));
  }
  return program;
}

}  // namespace storm::lua
