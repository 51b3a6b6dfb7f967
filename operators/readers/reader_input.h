#pragma once

#include <string>
#include <vector>

#include "engine/api/planning.h"
#include "operators/readers/byte_stream.h"

namespace storm {

/// The options that every reader of text files has: `paths` and `encoding`.
OptionSpec paths_option();
OptionSpec encoding_option();

/// Checks those options and gives the paths, for Blueprint::paths.
std::vector<InputPath> plan_paths(const Planning& planning);

/// What a reader component reads, shared out among its tasks so that each byte is read once.
class ReaderInput {
 public:
  /// Whether a large file may be cut at line ends, so that several tasks can read it.
  enum class Cut : uint8_t { AtLines, Never };

  /// Expands the globs and throws unless every file can be read. `--encoding` overrides `encoding`.
  ReaderInput(Context& context, const std::string& encoding, Cut cut);

  const std::vector<FilePart>& parts_of(size_t task) const { return parts_[task]; }
  const std::string& encoding() const { return encoding_; }

  /// Begins the part in `source` and gives its content, decompressed and as UTF-8 that is not yet validated.
  std::unique_ptr<ByteStream> open(const FilePart& part, Source& source) const;

  /// A record that is not valid UTF-8, with the cause and the way out.
  BadRecord undecodable(Origin origin, std::string_view record) const;

 private:
  void add(const std::string& path, Cut cut);

  std::string encoding_;
  ReadProgress* progress_;
  bool simulated_;
  std::vector<std::vector<FilePart>> parts_;
  size_t next_task_ = 0;
};

}  // namespace storm
