#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "engine/api/state.h"
#include "operators/kit/files/input_part.h"

namespace storm {

/// What a reader component reads, shared out among its tasks so that each byte is read once.
class ReaderInput {
 public:
  /// Whether a large file may be cut at line ends, so that several tasks can read it.
  enum class Cut : uint8_t { AtLines, Never };

  /// Expands the globs and throws unless every file can be read. `--encoding` overrides `encoding`.
  ReaderInput(Context& context, const std::string& encoding, Cut cut);

  /// Only that task may change them.
  std::span<InputPart> parts_of(size_t task) { return parts_[task]; }
  const std::string& encoding() const { return terms_.encoding; }
  /// Whether the file's bytes are its text, so that reading can begin anywhere.
  bool is_plain(const std::string& path) const;

  void save(size_t task, ByteWriter& state) const;
  /// Once it has had the state of every task, the parts are those of the checkpoint. What has been added
  /// since goes to tasks that have not ended. Throws a RunError if the files are not what they were, or all
  /// tasks have ended and there is more to read.
  void restore(StateReader& state, bool ended);
  /// As SpoutPlan::positions.
  static std::vector<std::string> positions(std::span<StateReader> states);

 private:
  struct SavedPart {
    InputPart part;
    size_t task;
  };

  void find_files();
  std::vector<InputPart>& next_share();
  void share_out(const InputFile& file);

  // In read_positions.cpp.
  void resume(const InputTerms& earlier);
  void resume_part(SavedPart saved, const InputFile& file);
  [[noreturn]] void refuse_unread(const std::string& change) const;

  /// Of the task that made it. It serves only until the run begins.
  Context& context_;
  InputTerms terms_;
  Cut cut_;
  std::vector<InputFile> files_;
  /// By task.
  std::vector<std::vector<InputPart>> parts_;
  /// Those that will run, which take parts in turn.
  std::vector<size_t> live_tasks_;
  size_t turn_ = 0;

  /// While tasks are being restored: their parts by file and beginning.
  std::map<FileKey, std::map<uint64_t, SavedPart>> saved_;
  bool has_resumed_ = false;
};

}  // namespace storm
