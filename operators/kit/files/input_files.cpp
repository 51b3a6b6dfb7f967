#include "operators/kit/files/input_files.h"

#include <fmt/core.h>
#include <glob.h>
#include <unistd.h>

#include <filesystem>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "operators/kit/files/converters.h"

namespace storm {
namespace {

constexpr std::string_view kEncodingHint =
    "`iconv --list` names them all, such as latin1, windows-1252 and utf-16";

size_t first_wildcard(const InputPath& input) {
  return input.glob_from ? input.path.find_first_of("*?[") : std::string::npos;
}

/// Folders end with a slash.
std::vector<std::string> matches_of(const InputPath& input) {
  const std::string folder = backslashed(input.glob_from.value_or(""), "*?[\\");
  glob_t found{};
  const int result = glob((std::filesystem::path(folder) / input.path).c_str(), GLOB_MARK, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + (result == 0 ? found.gl_pathc : 0));
  globfree(&found);
  return paths;
}

}  // namespace

// A checkpoint's reader compares the files and the encoding itself, as the command line may name them.
OptionSpec paths_option() {
  return {
      .name = "paths",
      .type = OptionType::Texts,
      .help = "Files or globs, also .gz and .zst. The command line's files win; with none it reads stdin.",
      .may_change = true};
}

OptionSpec encoding_option() {
  return {.name = "encoding",
          .help = "Any that iconv knows. --encoding wins.",
          .fallback = "utf-8",
          .may_change = true};
}

OptionSpec file_field_option() {
  return {.name = "file-field",
          .help = "Add a last field of this name, with the path of the file.",
          .may_change = true};
}

std::vector<InputPath> plan_paths(const Planning& planning) {
  const std::string& encoding = planning.options().text("encoding");
  if (!is_known_encoding(encoding)) {
    planning.error("encoding", "unknown encoding " + quote(encoding), std::string(kEncodingHint));
  }
  std::vector<InputPath> paths;
  for (const std::string& path : planning.options().texts("paths")) {
    paths.push_back({path, path == InputPath::kStdin ? std::nullopt : std::optional(planning.folder())});
  }
  return paths;
}

std::string chosen_encoding(const Context& context, const std::string& option) {
  const std::string encoding = context.settings().encoding.value_or(option);
  if (!is_known_encoding(encoding)) {
    throw UsageError(fmt::format("unknown encoding {}; {}", quote(encoding), kEncodingHint));
  }
  return is_utf8_name(encoding) ? "utf-8" : ascii_lower(encoding);
}

const std::vector<InputPath>& inputs_of(const Context& context) {
  return context.settings().inputs.at(context.component_id());
}

std::string full_path(const InputPath& input) {
  return std::filesystem::path(input.glob_from.value_or("")) / input.path;
}

bool is_glob(const InputPath& input) {
  return first_wildcard(input) != std::string::npos && access(full_path(input).c_str(), F_OK) != 0;
}

std::vector<std::string> expand(const InputPath& input) {
  if (!is_glob(input)) return {full_path(input)};
  std::vector<std::string> paths = matches_of(input);
  std::erase_if(paths, [](const std::string& path) { return path.ends_with('/'); });
  return paths;
}

std::vector<std::string> expand_folders(const InputPath& input) {
  const InputPath folder{std::filesystem::path(input.path).parent_path() / ".", input.glob_from};
  return is_glob(folder) ? matches_of(folder) : std::vector{full_path(folder)};
}

FileKey FileKey::of(const std::vector<InputPath>& inputs, size_t input, const std::string& path) {
  const size_t wildcard = first_wildcard(inputs[input]);
  if (wildcard == std::string::npos) return {input, ""};
  size_t slash = path.rfind('/');
  for (const char c : inputs[input].path.substr(wildcard)) {
    if (c == '/' && slash != std::string::npos && slash > 0) slash = path.rfind('/', slash - 1);
  }
  return {input, path.substr(slash + 1)};
}

void FileKey::save(ByteWriter& state) const {
  state.put_count(input);
  state.put_bytes(match);
}

FileKey FileKey::restore(ByteReader& state) {
  return {.input = state.count(), .match = std::string(state.bytes())};
}

void InputTerms::save(ByteWriter& state) const {
  state.put_bytes(encoding);
  state.put_count(inputs);
}

InputTerms InputTerms::restore(ByteReader& state) {
  return {.encoding = std::string(state.bytes()), .inputs = state.count()};
}

void InputTerms::require_same(const InputTerms& earlier, const Context& context) const {
  const std::string id = quote(context.component_id());
  if (encoding != earlier.encoding) {
    cannot_resume(
        fmt::format("{} read its files as {}, not as {}", id, quote(earlier.encoding), quote(encoding)),
        "name that encoding");
  }
  if (inputs == earlier.inputs) return;
  cannot_resume(fmt::format("{} had {} and now has {} ({})", id, count_of(earlier.inputs, "input"), inputs,
                            join(collect(inputs_of(context), full_path))),
                "give it the same inputs (a glob in `paths` may match more files from run to run)");
}

void cannot_resume(const std::string& cause, std::string_view remedy) {
  throw RunError(
      fmt::format("cannot go on from the checkpoint: {}; {}, or start over with an empty --state folder",
                  printable(cause), remedy));
}

}  // namespace storm
