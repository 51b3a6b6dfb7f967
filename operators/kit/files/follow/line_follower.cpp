#include "operators/kit/files/follow/line_follower.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <filesystem>
#include <set>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "operators/kit/files/binary_formats.h"
#include "operators/kit/files/converters.h"
#include "operators/kit/files/follow/followed_files.h"
#include "operators/kit/files/input_files.h"
#include "operators/kit/files/line_splitter.h"

namespace storm {
namespace {

constexpr Duration kLookInterval = std::chrono::milliseconds(100);
/// Very many files are looked at less often, so that looking takes one part in so many of the time.
constexpr int kTimePerLook = 20;
/// Windows remember the time of a split, so one is given to another file only when it is long out of use.
constexpr size_t kSpareSplits = 64;

/// Throws unless it is a file that can be followed, or is not there yet.
void check_followable(const std::string& path, bool named, Context& context) {
  const auto refuse = [&](std::string_view what) {
    throw UsageError(
        fmt::format("{} cannot follow {}; read that without `follow`", quote(context.component_id()), what));
  };
  if (path == InputPath::kStdin) refuse("stdin beside files");
  if (is_compressed(path)) {
    if (named) refuse(path + ", which is compressed");
    return;
  }
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || access(path.c_str(), R_OK) != 0) {
    if (errno != ENOENT) cannot_read(path, system_message());
    context.warn("missing " + path, fmt::format("{} does not exist; waiting for it", path));
    return;
  }
  if (S_ISDIR(status.st_mode)) cannot_read(path, system_message(EISDIR));
  if (named && !S_ISREG(status.st_mode)) refuse(path + ", which is a pipe or a device");
  if (named) refuse_binary_file(path);
  context.setup().will_read(path);
}

class LineFollower final : public Spout {
 public:
  LineFollower(const LineOptions& options, const std::vector<std::string>& old_dirs, Context& context)
      : context_(context),
        terms_{chosen_encoding(context, options.encoding)},
        lines_(context, options, terms_.encoding),
        files_(inputs_of(context), OldDirs(old_dirs), terms_.encoding,
               [&](std::string_view topic, const std::string& text) { context.warn(topic, text); }) {
    for (const InputPath& input : inputs_of(context)) {
      const std::string written = full_path(input);
      const std::vector<std::string> paths = expand(input);
      if (paths.empty())
        context.warn("missing " + written, fmt::format("no file matches {}; waiting for one", written));
      for (const std::string& path : paths) check_followable(path, path == written, context);
    }
    if (context.task_count() > 1) context.note("tasks", "with `follow`, one task reads all the files");
  }

  Coroutine run(Source& source, Output& out) override {
    source.use_splits();
    while (true) {
      if (context_.now() >= next_look_) look(source, out.stream());
      // The homes of the files that have more to read, whose successors wait for them.
      std::set<std::string_view> busy;
      for (const std::unique_ptr<FollowedFile>& file : files_.all()) {
        if (busy.contains(file->mark().home)) continue;
        if (read(*file, source, out.stream())) busy.insert(file->mark().home);
        co_await out.room();
      }
      const Pause pause = busy.empty() ? Pause::until_time(next_look_) : Pause::yield();
      co_await pause;
    }
  }

  void save(StateWriter& state) override {
    terms_.save(state);
    files_.save(state);
  }

  void restore(StateReader& state, bool /*ended*/) override {
    terms_.require_same(InputTerms::restore(state), context_);
    files_.restore(state);
    for (const std::unique_ptr<FollowedFile>& file : files_.all())
      context_.setup().will_read(file->file().path);
  }

 private:
  void look(Source& source, Emitter& stream) {
    looked_at_ = context_.now();
    const FollowedFiles::List gone = files_.look(looked_at_);
    next_look_ = looked_at_ + std::max(kLookInterval, kTimePerLook * (context_.now() - looked_at_));
    for (const std::unique_ptr<FollowedFile>& file : gone) {
      if (!file->split) continue;
      file->end();
      emit(*file, source, stream, LineSplitter::LastLine::Whole);
      source.end_split(*file->split);
      free_splits_.push_back(*file->split);
    }
    for (const std::unique_ptr<FollowedFile>& file : files_.all()) {
      if (!file->split) file->split = take_split(source, file->file().path);
    }
  }

  size_t take_split(Source& source, const std::string& path) {
    if (free_splits_.size() <= kSpareSplits) return source.add_split(path, path);
    const size_t split = free_splits_.front();
    free_splits_.pop_front();
    return split;
  }

  /// One chunk. False if there was none.
  bool read(FollowedFile& file, Source& source, Emitter& stream) {
    if (file.fill(stream.paced_rows())) {
      emit(file, source, stream, LineSplitter::LastLine::Waits);
      return true;
    }
    if (file.abandoned && !file.chunks().text().empty())
      emit(file, source, stream, LineSplitter::LastLine::Whole);
    const std::optional<Duration> patience = lines_.patience(file.chunks());
    // Behind a rotation, the record must not come after those of the next file.
    if (patience && (looked_at_ - file.active_at() >= *patience || file.mark().rotated))
      emit(file, source, stream, LineSplitter::LastLine::WaitsButEndsRecord);
    warn_of_returns(file.chunks());
    if (file.mark().rotated) {
      source.end_split(*file.split);
    } else {
      source.note_quiet(*file.split, looked_at_);
    }
    return false;
  }

  void warn_of_returns(const ChunkReader& chunks) {
    if (!chunks.at_file_start() || lines_.patience(chunks) ||
        !has_inner_return(chunks.text().substr(0, 64 * kKiB)))
      return;
    context_.warn("returns", fmt::format("{} has a CR but no LF so far, and `follow` waits for that; {}",
                                         chunks.name(), kIfReturnsEndLines));
  }

  void emit(FollowedFile& file, Source& source, Emitter& stream, LineSplitter::LastLine last) {
    source.continue_split(*file.split, file.file().path, file.mark().lines + 1);
    const uint64_t before = source.taken();
    std::filesystem::path name = file.file().path;
    if (file.mark().rotated) name.replace_filename(std::filesystem::path(file.mark().home).filename());
    lines_.emit_whole_lines(file.chunks(), name, last, source, stream);
    file.note_emitted(source.taken() - before);
  }

  Context& context_;
  /// Its files are found by what they hold, so the number of inputs does not matter.
  InputTerms terms_;
  LineSplitter lines_;
  FollowedFiles files_;
  std::deque<size_t> free_splits_;
  Instant looked_at_{};
  Instant next_look_{};
};

class SpareTask final : public Spout {
 public:
  Coroutine run(Source& /*source*/, Output& /*out*/) override { return {}; }
};

}  // namespace

std::unique_ptr<Spout> make_line_follower(const LineOptions& options,
                                          const std::vector<std::string>& old_dirs, Context& context) {
  if (context.task_index() > 0) return std::make_unique<SpareTask>();
  return std::make_unique<LineFollower>(options, old_dirs, context);
}

std::vector<std::string> followed_positions(std::span<StateReader> states) {
  InputTerms::restore(states.front());
  return collect(FollowedFiles::saved_marks(states.front()), [](const Bookmark& mark) {
    return fmt::format("{}{}: {}", mark.home, mark.rotated ? " (rotated)" : "", count_of(mark.lines, "line"));
  });
}

}  // namespace storm
