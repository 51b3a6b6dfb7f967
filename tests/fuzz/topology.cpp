#include <algorithm>
#include <array>

#include "engine/topology/loader.h"
#include "engine/topology/substitution.h"
#include "engine/topology/yaml.h"
#include "tests/fuzz/documents.h"
#include "tests/fuzz/targets.h"
#include "tests/support/temp_folder.h"

namespace storm::fuzz {
namespace {

std::string_view take_part(std::string_view& input) {
  const std::string_view part = input.substr(0, input.find('\f'));
  input.remove_prefix(std::min(part.size() + 1, input.size()));
  return part;
}

/// Whether these includes might be looked for in another folder.
bool leads_away(const Node& includes) {
  return includes.text.find('/') != std::string::npos || includes.text == ".." ||
         includes.find("resource") != nullptr || std::ranges::any_of(includes.items, leads_away);
}

bool includes_from_elsewhere(const std::string& path, const std::string& properties_path) {
  Diagnostics ignored;
  Properties properties;
  if (const auto text = load_source(properties_path, ignored))
    parse_properties(std::make_shared<SourceText>(*text), properties, ignored);
  const std::optional<SourceText> text = load_source(path, ignored);
  const std::optional<Node> document = text ? Substitution(properties, ignored).parse(*text) : std::nullopt;
  const Node* includes = document ? document->find("includes") : nullptr;
  return includes != nullptr && leads_away(*includes);
}

}  // namespace

/// The input's parts, between form feeds, are the files a.yaml, b.yaml and p, which holds properties, and
/// then each a `--set`. An input that would include any other file is passed over.
void topology(std::string_view input) {
  static const test::TempFolder kFolder;
  const std::array files = {kFolder.write("a.yaml", take_part(input)),
                            kFolder.write("b.yaml", take_part(input)), kFolder.write("p", take_part(input))};
  if (std::ranges::any_of(files,
                          [&](const std::string& file) { return includes_from_elsewhere(file, files[2]); }))
    return;
  DocumentSource source{.path = "a.yaml", .properties = {"p"}, .working_folder = kFolder.path()};
  while (!input.empty()) source.overrides.emplace_back(take_part(input));

  Diagnostics diagnostics;
  const std::optional<Node> document = load_document(source, diagnostics);
  if (document && !diagnostics.has_errors()) require_round_trip(*document);
  const std::optional<Topology> read = document ? read_topology(*document, diagnostics) : std::nullopt;
  require(read || diagnostics.has_errors(), "there is a topology or an error");
  require_readable(diagnostics);
}

}  // namespace storm::fuzz
