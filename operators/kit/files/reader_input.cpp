#include "operators/kit/files/reader_input.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "operators/kit/files/converters.h"

namespace storm {
namespace {

constexpr uint64_t kLeastPartBytes = 64 * kKiB;

/// The start of the first line that begins after `offset`, or the end of the file.
uint64_t next_line_start(const std::string& path, uint64_t offset) {
  scan_file({path, offset}, [&](std::string_view block) {
    const size_t feed = block.find('\n');
    offset += feed == std::string_view::npos ? block.size() : feed + 1;
    return feed == std::string_view::npos;
  });
  return offset;
}

[[noreturn]] void cannot_find(const std::string& name, const std::string& reason, const Context& context) {
  cannot_read(
      name,
      context.settings().saves_state
          ? reason +
                "; if an earlier run has read it, put it back, or start over with an empty --state folder"
          : reason);
}

/// Throws unless it can be read.
InputFile look_at(FileKey key, const std::string& path, const Context& context) {
  const FilePart whole{path};
  struct stat status{};
  const bool readable = whole.is_stdin()
                            ? fstat(STDIN_FILENO, &status) == 0
                            : stat(path.c_str(), &status) == 0 && access(path.c_str(), R_OK) == 0;
  if (!readable) cannot_find(whole.name(), system_message(), context);
  if (S_ISDIR(status.st_mode)) cannot_read(whole.name(), system_message(EISDIR));
  InputFile file{std::move(key), path};
  if (S_ISREG(status.st_mode)) file.size = static_cast<uint64_t>(status.st_size);
  if (!context.settings().saves_state) return file;
  if (whole.is_stdin() || !file.size) {
    throw UsageError(fmt::format(
        "{} cannot be read again after a crash, so --state needs a file for {} to read",
        whole.is_stdin() ? "stdin" : path + " is a pipe or a device, which", quote(context.component_id())));
  }
  file.fingerprint = Fingerprint::of(*file.size, path);
  return file;
}

}  // namespace

ReaderInput::ReaderInput(Context& context, const std::string& encoding, Cut cut)
    : context_(context),
      terms_{chosen_encoding(context, encoding), inputs_of(context).size()},
      cut_(context.setup().reading() == Reading::Anyhow ? cut : Cut::Never),
      parts_(context.task_count()),
      live_tasks_(context.task_count()) {
  std::iota(live_tasks_.begin(), live_tasks_.end(), 0);
  find_files();
  for (const InputFile& file : files_) share_out(file);
}

void ReaderInput::find_files() {
  const std::vector<InputPath>& inputs = inputs_of(context_);
  std::set<std::string> seen;
  for (size_t index = 0; index < inputs.size(); ++index) {
    const std::vector<std::string> paths = expand(inputs[index]);
    if (paths.empty()) cannot_find(full_path(inputs[index]), "no file matches it", context_);
    for (const std::string& path : paths) {
      // A file that two globs match is read once; one named twice on the command line is meant twice.
      if (!seen.insert(path).second && (inputs[index].glob_from || path == InputPath::kStdin)) continue;
      context_.setup().will_read(path);
      files_.push_back(look_at(FileKey::of(inputs, index, path), path, context_));
      context_.setup().read_progress().total += files_.back().size.value_or(0);
    }
  }
}

bool ReaderInput::is_plain(const std::string& path) const {
  return is_utf8_name(encoding()) && !is_compressed(path);
}

std::vector<InputPart>& ReaderInput::next_share() {
  return parts_[live_tasks_[turn_++ % live_tasks_.size()]];
}

void ReaderInput::share_out(const InputFile& file) {
  const uint64_t size = file.size.value_or(0);
  const bool whole = cut_ == Cut::Never || file.path == InputPath::kStdin || !is_plain(file.path);
  const uint64_t pieces = whole ? 1 : std::clamp<uint64_t>(size / kLeastPartBytes, 1, live_tasks_.size());
  uint64_t begin = 0;
  for (uint64_t piece = 1; piece < pieces; ++piece) {
    const uint64_t end = std::max(begin, next_line_start(file.path, size / pieces * piece));
    // The last line belongs to the last part, which may grow.
    if (end >= size) break;
    if (end > begin) next_share().push_back({file, std::exchange(begin, end), end});
  }
  next_share().push_back({file, begin});
}

}  // namespace storm
