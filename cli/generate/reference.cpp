#include <fmt/core.h>

#include <span>

#include "cli/generate/generated.h"
#include "cli/generate/operator_text.h"
#include "engine/base/text.h"

namespace storm {
namespace {

constexpr std::string_view kReferenceHead =
    R"(<!-- Generated from the operators' declarations. To update it: build/storm-run generate reference > docs/operators.md -->

# Operators

Each operator, with its options and an example that runs. `storm-run operators TYPE` shows the same. Their
behaviour in detail is under [parsing](parsing.md), [counting](counting.md), [windows](windows.md),
[event time](event-time.md), [printing](output.md), [Lua](lua.md), [joins](joins.md) and [child processes](multilang.md).

| Type | Role | Does |
|---|---|---|
)";

constexpr std::string_view kStandInsHead = R"(
## Stand-ins for Storm's examples

These let [Storm's own Flux files](coming-from-storm.md) run.
)";

/// Text that Markdown shows as it is, also in a table.
std::string markdown(std::string_view text) {
  return backslashed(text, "\\`*<|$");
}

std::string index_row(std::string_view name, std::string_view role, std::string_view summary) {
  return fmt::format("| [`{0}`](#{0}) | {1} | {2} |\n", name, role, markdown(summary));
}

std::string options_table(std::span<const OptionSpec> options) {
  if (options.empty()) return {};
  std::string out = "\n| Option | Type | Default | Meaning |\n|---|---|---|---|\n";
  for (const OptionSpec& option : options) {
    std::string fallback = option.required ? "required" : "";
    if (option.fallback) fallback = fmt::format("`{}`", *option.fallback);
    out += fmt::format("| `{}` | {} | {} | {} |\n", option.name, markdown(describe_type(option)), fallback,
                       markdown(option.help));
  }
  return out;
}

/// Those that a registry appends to the options of every operator with this role.
std::vector<OptionSpec> shared_options(Role role) {
  return role == Role::Spout ? spout_options() : std::vector<OptionSpec>();
}

std::string operator_section(const OperatorSpec& spec, const Registry& registry) {
  std::string out = fmt::format("\n### {}\n\n{}\n", spec.name, markdown(spec.summary));
  if (const auto classes = flux_classes(spec, registry); !classes.empty())
    out += fmt::format("\nIn a Flux file it stands for `{}`.\n", join(classes, "` and `"));
  const size_t own = spec.options.size() - shared_options(spec.role()).size();
  return out + options_table(std::span(spec.options).first(own)) +
         fmt::format("\n```yaml\n{}```\n", spec.example);
}

}  // namespace

std::string operator_reference(const Registry& registry) {
  std::string index(kReferenceHead);
  std::string sections;
  for (const auto& [role, title] :
       {std::pair{Role::Spout, "Spouts"}, {Role::Bolt, "Bolts"}, {Role::Sink, "Sinks"}}) {
    sections += fmt::format("\n## {}\n", title);
    if (const auto shared = shared_options(role); !shared.empty())
      sections += fmt::format("\nEvery {} takes these options:\n{}", role_name(role), options_table(shared));
    for (const OperatorSpec& spec : registry.operators()) {
      if (spec.role() != role || spec.is_stand_in) continue;
      index += index_row(spec.name, role_name(role), spec.summary);
      sections += operator_section(spec, registry);
    }
  }
  sections += "\n## Custom groupings\n";
  for (const GroupingSpec& spec : registry.groupings()) {
    index += index_row(spec.name, "grouping", spec.summary);
    sections += fmt::format("\n### {}\n\n{}\n\n```yaml\n{}```\n", spec.name, markdown(spec.summary),
                            grouping_example(spec));
  }
  sections += kStandInsHead;
  for (const OperatorSpec& spec : registry.operators()) {
    if (spec.is_stand_in) sections += operator_section(spec, registry);
  }
  return index + sections;
}

}  // namespace storm
