#include "engine/topology/document.h"

#include <filesystem>

#include "engine/topology/chain.h"
#include "engine/topology/includes.h"
#include "engine/topology/overrides.h"
#include "engine/topology/yaml.h"

namespace storm {

std::optional<Node> load_document(const DocumentSource& source, Diagnostics& diagnostics,
                                  std::vector<std::string>* files) {
  const std::filesystem::path folder = source.working_folder;
  const size_t errors_before = diagnostics.count(Severity::Error);
  Properties properties;
  std::vector<std::string> read;
  for (const std::string& path : source.properties) {
    read.push_back(folder / path);
    if (std::optional<SourceText> text = load_source(folder / path, diagnostics))
      parse_properties(std::make_shared<const SourceText>(std::move(*text)), properties, diagnostics);
  }
  if (diagnostics.count(Severity::Error) > errors_before) return std::nullopt;

  Substitution substitution(std::move(properties), diagnostics);
  std::optional<Node> document =
      load_with_includes(folder / source.path, folder, substitution, diagnostics, read);
  if (files != nullptr) files->insert(files->end(), read.begin(), read.end());
  if (!document) return std::nullopt;
  complete_chain(*document);
  for (const std::string& assignment : source.overrides) apply_override(*document, assignment, diagnostics);
  return document;
}

}  // namespace storm
