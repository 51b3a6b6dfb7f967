#include "engine/topology/includes.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "engine/base/text.h"
#include "engine/config/node_reader.h"
#include "engine/topology/folders.h"
#include "engine/topology/merge.h"
#include "engine/topology/yaml.h"

namespace storm {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostIncludeDepth = 16;
constexpr size_t kMostIncludes = 256;

struct Include {
  Node file;
  bool resource = false;
  bool overrides = false;
};

struct Found {
  fs::path path;
  /// Its folder as the including file would write it.
  Node folder;
};

class IncludeLoader {
 public:
  IncludeLoader(fs::path working_folder, Substitution& substitution, Diagnostics& diagnostics,
                std::vector<std::string>& files)
      : working_folder_(std::move(working_folder)),
        substitution_(substitution),
        diagnostics_(diagnostics),
        read_(diagnostics),
        files_(files) {}

  std::optional<Node> load(const fs::path& path) {
    files_.push_back(path);
    std::optional<SourceText> source = load_source(path, diagnostics_);
    std::optional<Node> document = source ? substitution_.parse(std::move(*source)) : std::nullopt;
    const std::optional<Node> includes = document ? document->take("includes") : std::nullopt;
    if (!includes || includes->is_null()) return document;
    bool whole = includes->is_list();
    open_.push_back(path);
    for (const Node& entry : read_.list(*includes, "\"includes\""))
      whole = include(entry, *document) && whole;
    open_.pop_back();
    return whole ? std::move(document) : std::nullopt;
  }

 private:
  bool include(const Node& entry, Node& document) {
    // Past a limit nothing more is said, since files that include each other twice would say it for ever.
    if (includes_ > kMostIncludes || substitution_.is_past_limit()) return false;
    const std::optional<Include> wanted = read_include(entry);
    const std::optional<Found> found = wanted ? find(*wanted) : std::nullopt;
    if (!wanted || !found || !may_open(found->path, wanted->file.place)) return false;
    std::optional<Node> included = load(found->path);
    if (!included) return false;
    lead_into_folder(*included, found->folder);
    merge_document(document, std::move(*included), wanted->overrides, diagnostics_);
    return true;
  }

  std::optional<Include> read_include(const Node& entry) const {
    if (entry.is_scalar()) return Include{entry};
    if (!read_.map(entry, "an include", {"file", "resource", "override"})) return std::nullopt;
    const Node* file = read_.required(entry, "an include", "file");
    if (file == nullptr || !read_.text(*file, "\"file\"")) return std::nullopt;
    const auto is_set = [&](std::string_view key) {
      const Node* flag = entry.find(key);
      return flag != nullptr && read_.flag(*flag, quote(key)) == true;
    };
    return Include{*file, is_set("resource"), is_set("override")};
  }

  std::vector<Found> candidates(const Include& include) const {
    const fs::path written = include.file.text;
    const fs::path file = include.resource ? written.relative_path() : written;
    const fs::path folder = open_.back().parent_path();
    Node way = folder_of_file(include.file);
    way.text = file.parent_path();
    if (file != written && way.unresolved)
      way.unresolved = std::make_shared<const std::string>("./" + *way.unresolved);
    const auto under = [&](const fs::path& base) {
      const Node start = Node::scalar(base, include.file.place);
      return way.text.empty() ? start : join_paths(start, way);
    };
    std::vector<Found> places = {{folder / file, way}};
    if (file.is_absolute()) return places;
    // A resource is named from the root of a class path, which is some folder above the including file.
    fs::path above = fs::absolute(open_.back()).lexically_normal().parent_path();
    while (include.resource && above.has_relative_path()) {
      above = above.parent_path();
      places.push_back({above / file, under(above)});
    }
    if (!file.empty() && folder != working_folder_)
      places.push_back({working_folder_ / file, under(fs::absolute(working_folder_ / ".").parent_path())});
    return places;
  }

  std::optional<Found> find(const Include& include) const {
    std::vector<std::string> tried;
    for (const Found& place : candidates(include)) {
      std::error_code ignored;
      if (fs::exists(place.path, ignored) && !fs::is_directory(place.path, ignored)) return place;
      tried.push_back(place.path);
    }
    diagnostics_.error(include.file.place,
                       fmt::format("there is no file {} to include", quote(include.file.text)),
                       "looked for " + join(tried));
    return std::nullopt;
  }

  bool may_open(const fs::path& path, const Place& place) {
    ++includes_;
    const auto again = std::ranges::find_if(open_, [&](const fs::path& other) {
      std::error_code ignored;
      return fs::equivalent(path, other, ignored);
    });
    if (includes_ > kMostIncludes) {
      diagnostics_.error(place, fmt::format("there are more includes than the limit of {}", kMostIncludes));
    } else if (again != open_.end()) {
      const std::vector<std::string> cycle(again, open_.end());
      diagnostics_.error(place,
                         fmt::format("the includes form a cycle: {} -> {}", join(cycle, " -> "), cycle[0]));
    } else if (open_.size() > kMostIncludeDepth) {
      diagnostics_.error(
          place, fmt::format("the includes are nested deeper than the limit of {}", kMostIncludeDepth));
    } else {
      return true;
    }
    return false;
  }

  fs::path working_folder_;
  Substitution& substitution_;
  Diagnostics& diagnostics_;
  NodeReader read_;
  std::vector<std::string>& files_;
  /// The files whose includes are being read, outermost first.
  std::vector<fs::path> open_;
  size_t includes_ = 0;
};

}  // namespace

std::optional<Node> load_with_includes(const std::string& path, const std::string& working_folder,
                                       Substitution& substitution, Diagnostics& diagnostics,
                                       std::vector<std::string>& files) {
  return IncludeLoader(working_folder, substitution, diagnostics, files).load(path);
}

}  // namespace storm
