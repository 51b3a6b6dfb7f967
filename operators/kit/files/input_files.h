#pragma once

#include <string>
#include <vector>

#include "engine/api/planning.h"

namespace storm {

/// The options that every reader of text files has: `paths`, `encoding` and `file-field`.
OptionSpec paths_option();
OptionSpec encoding_option();
OptionSpec file_field_option();

/// Checks those options and gives the paths, for SpoutPlan::paths.
std::vector<InputPath> plan_paths(const Planning& planning);

/// That of `--encoding`, or else the option's. Throws a UsageError if it is unknown.
std::string chosen_encoding(const Context& context, const std::string& option);

/// What a reader is to read, in order.
const std::vector<InputPath>& inputs_of(const Context& context);

/// From the working directory, with its wildcards.
std::string full_path(const InputPath& input);

/// The files that a glob matches now, in order of name. Any other input gives its path, even if nothing is
/// there.
std::vector<std::string> expand(const InputPath& input);

bool is_glob(const InputPath& input);
/// The folders in which its last name is looked for.
std::vector<std::string> expand_folders(const InputPath& input);

/// Which of a reader's files one is, whatever folder the run is started from.
struct FileKey {
  /// Its place among the reader's inputs.
  size_t input = 0;
  /// If that is a glob: the file's path from the first name with a wildcard on.
  std::string match;

  static FileKey of(const std::vector<InputPath>& inputs, size_t input, const std::string& path);

  void save(ByteWriter& state) const;
  static FileKey restore(ByteReader& state);

  auto operator<=>(const FileKey&) const = default;
};

/// What a reader's positions mean nothing without. Each task's state begins with it.
struct InputTerms {
  std::string encoding;
  size_t inputs = 0;

  void save(ByteWriter& state) const;
  static InputTerms restore(ByteReader& state);
  /// Throws a RunError unless a run on these terms can go on from one on the `earlier`.
  void require_same(const InputTerms& earlier, const Context& context) const;
};

/// Throws a RunError that ends with the other way out, which is to start over.
[[noreturn]] void cannot_resume(const std::string& cause, std::string_view remedy);

}  // namespace storm
