#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace storm {

enum class Format : uint8_t { Table, Tsv, Json, Csv, Lines };

/// By Format.
inline const std::vector<std::string>& format_names() {
  static const std::vector<std::string> kNames = {"table", "tsv", "json", "csv", "lines"};
  return kNames;
}

/// What a reader is to read.
struct InputPath {
  static constexpr std::string_view kStdin = "-";

  std::string path;
  /// Set if `path` is a glob: the folder that a relative one starts from, whose name is no pattern.
  std::optional<std::string> glob_from;
};

/// What the command line says about a run.
struct RunSettings {
  /// By the id of each reader.
  std::map<std::string, std::vector<InputPath>> inputs;
  /// Of stdout.
  std::optional<Format> format;
  std::optional<std::string> encoding;
  bool skip_bad_records = false;
  uint64_t seed = 0;
  /// Stderr has a format, so nothing may be written there but through the log.
  bool has_formatted_log = false;
  /// The run saves checkpoints, so its spouts must be able to go on from where they were.
  bool saves_state = false;
  /// Where it does, if that is known.
  std::optional<std::string> state_folder;
  /// The next run may well not have them. So this one ends and commits as if it saved none.
  bool saves_only_to_recover = false;

  bool state_lasts() const { return saves_state && !saves_only_to_recover; }
};

}  // namespace storm
