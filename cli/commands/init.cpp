#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "cli/commands/commands.h"
#include "cli/survey/trial.h"
#include "cli/views/console.h"
#include "cli/views/figures.h"
#include "cli/views/log.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/tuple/json_text.h"
#include "operators/kit/files/converters.h"

namespace storm {
namespace {

/// A way to read a file.
struct FileKind {
  std::string_view name;
  std::string_view reader;
  /// The rest of a bolt's entry, if it needs a parser.
  std::string_view parser;
  /// A file with one of these is read so or not at all.
  std::vector<std::string> extensions;
  /// For a kind that takes almost any text without a bad record: whether these are fields as it has them.
  bool (*is_typical)(const FieldSurvey&) = [](const FieldSurvey& /*fields*/) { return true; };
};

bool has_pairs(const FieldSurvey& fields) {
  const auto is_pair = [](const FieldSurvey::Entry& field) {
    return field.type != "bool" && has_only_letters_digits_and("._-/@", field.name);
  };
  return 2 * std::ranges::count_if(fields.entries(), is_pair) > std::ssize(fields.entries());
}

bool has_columns(const FieldSurvey& fields) {
  const auto is_prose = [](const FieldSurvey::Entry& field) {
    return std::ranges::count(field.name, ' ') > 4 || field.name.ends_with('.') || field.name.ends_with('!');
  };
  return fields.entries().size() > 1 && std::ranges::none_of(fields.entries(), is_prose);
}

/// A program's own log has a level where syslog has the host.
bool has_hosts(const FieldSurvey& fields) {
  const std::set<std::string> levels = {"trace",   "debug", "info",  "notice",   "warn",
                                        "warning", "error", "fatal", "critical", "severe"};
  return std::ranges::none_of(fields.entries(), [&](const FieldSurvey::Entry& field) {
    return field.name == "host" && (levels.contains(ascii_lower(field.example)) ||
                                    !has_only_letters_digits_and(".-_:", field.example));
  });
}

/// In the order in which they are tried.
const std::vector<FileKind>& file_kinds() {
  static const std::vector<FileKind> kKinds = {
      {"JSON lines", "line-reader", "json-parser", {".json", ".jsonl", ".ndjson"}},
      {"an access log", "line-reader", "regex-parser\n    options: {preset: nginx}"},
      {"syslog", "line-reader", "regex-parser\n    options: {preset: syslog}", {}, has_hosts},
      {"logfmt", "line-reader", "logfmt-parser", {".logfmt"}, has_pairs},
      {"CSV", "csv-reader", "", {".csv", ".tsv"}, has_columns},
      {"lines of text", "line-reader", ""}};
  return kKinds;
}

std::string yaml_text(const std::string& text) {
  std::string quoted;
  append_json_string(quoted, text);
  return quoted;
}

std::string topology_for(const FileKind& kind, const InitArguments& arguments, std::string options = {}) {
  const std::string path = std::filesystem::absolute(arguments.path).lexically_normal();
  // Any other would be taken for a glob or a placeholder.
  const bool is_plain = is_utf8(path) && path.find_first_of("*?[{\\$") == std::string::npos;
  if (is_plain) options += "      paths: " + yaml_text(path) + "\n";
  if (arguments.encoding) options += "      encoding: " + yaml_text(*arguments.encoding) + "\n";
  return fmt::format("spouts:\n  - id: read\n    type: {}{}\n{}bolts:\n{}  - id: print\n    type: printer\n",
                     kind.reader, is_plain ? "" : "  # Name the file on the command line.",
                     options.empty() ? "" : "    options:\n" + options,
                     kind.parser.empty() ? "" : fmt::format("  - id: parse\n    type: {}\n", kind.parser));
}

std::string comment_on(const FileKind& kind, const Trial& trial, const std::string& path) {
  constexpr size_t kMostColumns = 60;
  std::vector<std::vector<std::string>> rows = {{"field", "likely type", "example"}};
  for (const auto& [name, type, example] : trial.fields.entries())
    rows.push_back({name, type.empty() ? "unknown" : type, shortened(printable(example), kMostColumns)});
  std::string comment = fmt::format("# Reads {} as {}.", printable(repair_utf8(path)), kind.name);
  if (trial.records == 0) return comment + " It has no record yet.\n";
  comment += fmt::format(" In {} {}:\n#\n", trial.records == Trial::kMostRecords ? "its first" : "its",
                         count_of(trial.records, "record"));
  const std::string table = format_table(rows, rows.front().size());
  for (std::string_view rest = table; !rest.empty();)
    comment += fmt::format("#   {}\n", trim(take_line(rest)));
  if (trial.fields.has_left_out()) comment += "#   and more\n";
  return comment +
         "#\n# Without \"streams\", each component feeds the next. `storm-run operators` lists what can go "
         "before the printer.\n";
}

/// The options of a csv-reader for rows of numbers, whose columns have no names.
std::string numbered_columns(const InitArguments& arguments, const Registry& registry) {
  const Trial lines = Trial::run(topology_for(file_kinds().back(), arguments), arguments.path, registry);
  const std::string first = lines.records > 0 ? lines.fields.entries().front().example : "";
  const size_t delimiter = first.find_first_of(";\t|");
  const ptrdiff_t columns =
      1 + std::ranges::count(first, delimiter == std::string::npos ? ',' : first[delimiter]);
  std::vector<std::string> names;
  for (ptrdiff_t column = 1; column <= columns; ++column) names.push_back(fmt::format("column{}", column));
  return fmt::format("      header: false\n      fields: [{}]\n", join(names));
}

/// With the way out that `init` has.
std::string complaint_of(const Trial& trial, const FileKind& kind) {
  std::string complaint = trial.complaint.value_or("");
  if (trial.failed) return complaint;
  if (complaint.find("not valid utf-8") != std::string::npos)
    return complaint + "; name the encoding with --encoding";
  const bool is_other_json = kind.parser == "json-parser" && trial.good == 0;
  return is_other_json
             ? complaint +
                   "; each line must be one object, as `jq -c .` or, of an array, `jq -c '.[]'` makes them"
             : complaint;
}

const FileKind* kind_by_name(std::filesystem::path path) {
  if (is_compressed(path)) path = path.stem();
  const auto found = std::ranges::find_if(file_kinds(), [&](const FileKind& kind) {
    return std::ranges::count(kind.extensions, ascii_lower(path.extension().string())) > 0;
  });
  return found == file_kinds().end() ? nullptr : &*found;
}

}  // namespace

int init_command(const InitArguments& arguments, const Registry& registry) {
  const std::string& path = arguments.path;
  std::error_code absent;
  if (path == InputPath::kStdin || std::filesystem::is_other(path, absent))
    throw UsageError(
        "init reads its file several times, so that cannot be a pipe; save some of it first, as with head");
  const FileKind* promised = kind_by_name(path);
  std::string complaint;
  for (const FileKind& kind : file_kinds()) {
    if (promised != nullptr && promised != &kind) continue;
    std::string topology = topology_for(kind, arguments);
    Trial trial = Trial::run(topology, path, registry);
    if (trial.failed && trial.complaint->find("header: false") != std::string::npos) {
      topology = topology_for(kind, arguments, numbered_columns(arguments, registry));
      trial = Trial::run(topology, path, registry);
    }
    complaint = complaint_of(trial, kind);
    const bool is_last = promised != nullptr || &kind == &file_kinds().back();
    if (trial.failed || (trial.bad > 0 && trial.bad >= trial.good)) continue;
    if (!is_last && (trial.good == 0 || !kind.is_typical(trial.fields))) continue;
    print(comment_on(kind, trial, path) + topology);
    if (trial.bad > 0)
      log_entry(LogEntry::labelled(
          Severity::Warning, "",
          fmt::format("a run will stop at {}; pass over such records with --on-error skip", complaint)));
    return kExitDone;
  }
  throw RunError(complaint);
}

}  // namespace storm
