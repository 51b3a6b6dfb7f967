#include "operators/readers/reader_input.h"

#include <fmt/core.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <mutex>
#include <set>

#include "engine/data/errors.h"
#include "engine/data/text.h"
#include "operators/readers/converters.h"

namespace storm {
namespace {

constexpr uint64_t kLeastPartBytes = 64 * kKiB;
constexpr std::string_view kGzipMagic = "\x1F\x8B";
constexpr std::string_view kZstdMagic = "\x28\xB5\x2F\xFD";
constexpr std::string_view kEncodingHint =
    "`iconv --list` names them all, such as latin1, windows-1252 and utf-16";

std::vector<std::string> expand(const InputPath& input) {
  if (!input.glob_from) return {input.path};
  const std::string literal = std::filesystem::path(*input.glob_from) / input.path;
  if (input.path.find_first_of("*?[") == std::string::npos || access(literal.c_str(), F_OK) == 0)
    return {literal};
  std::string folder;
  for (const char c : *input.glob_from) {
    if (std::string_view("*?[\\").find(c) != std::string_view::npos) folder += '\\';
    folder += c;
  }
  glob_t found{};
  const int result = glob((std::filesystem::path(folder) / input.path).c_str(), GLOB_MARK, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + (result == 0 ? found.gl_pathc : 0));
  globfree(&found);
  std::erase_if(paths, [](const std::string& path) { return path.ends_with('/'); });
  if (paths.empty()) cannot_read(literal, "no file matches it");
  return paths;
}

/// Shows `visit` a stretch of a regular file, block by block, for as long as it gives true.
template <typename Visit>
void scan(const FilePart& part, Visit visit) {
  const std::unique_ptr<ByteStream> stream = open_file(part, nullptr);
  std::array<char, 16 * kKiB> block{};
  while (const size_t count = stream->read(block).value_or(0)) {
    if (!visit(std::string_view(block.data(), count))) return;
  }
}

/// The start of the first line that begins after `offset`, or the end of the file.
uint64_t next_line_start(const std::string& path, uint64_t offset) {
  scan({path, offset}, [&](std::string_view block) {
    const size_t feed = block.find('\n');
    offset += feed == std::string_view::npos ? block.size() : feed + 1;
    return feed == std::string_view::npos;
  });
  return offset;
}

/// Counts when first called, and remembers.
std::function<uint64_t()> line_counter(const FilePart& part) {
  return [before = FilePart{part.path, 0, part.begin}, lines = std::optional<uint64_t>()]() mutable {
    if (lines) return *lines;
    uint64_t count = 0;
    scan(before, [&](std::string_view block) {
      count += static_cast<uint64_t>(std::ranges::count(block, '\n'));
      return true;
    });
    return lines.emplace(count);
  };
}

}  // namespace

OptionSpec paths_option() {
  return {
      .name = "paths",
      .type = OptionType::Texts,
      .help = "Files or globs, also .gz and .zst. The command line's files win; with none it reads stdin."};
}

OptionSpec encoding_option() {
  return {.name = "encoding", .help = "Any that iconv knows. --encoding wins.", .fallback = "utf-8"};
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

ReaderInput::ReaderInput(Context& context, const std::string& encoding, Cut cut)
    : encoding_(context.settings().encoding.value_or(encoding)),
      progress_(&context.read_progress()),
      simulated_(context.is_simulated()),
      parts_(context.task_count()) {
  if (!is_known_encoding(encoding_)) {
    throw UsageError(fmt::format("unknown encoding {}; {}", quote(encoding_), kEncodingHint));
  }
  // The later parts of a file would run ahead of the first, into windows that cannot close yet.
  if (context.closes_windows()) cut = Cut::Never;
  std::set<std::string> seen;
  for (const InputPath& input : context.settings().inputs.at(context.component_id())) {
    for (const std::string& path : expand(input)) {
      // A file that two globs match is read once; one named twice on the command line is meant twice.
      if (!seen.insert(path).second && (input.glob_from || path == InputPath::kStdin)) continue;
      context.will_read(path);
      add(path, is_utf8_name(encoding_) && !is_compressed(path) ? cut : Cut::Never);
    }
  }
  for (const std::vector<FilePart>& parts : parts_) {
    for (const FilePart& part : parts) {
      if (!context.closes_windows() || part.sized || !part.more_follow) continue;
      context.warn(
          "pipe",
          fmt::format("no window closes until {} has ended and the inputs behind it are read; to read "
                      "them side by side, set its parallelism to {}",
                      part.name(), next_task_));
    }
  }
}

void ReaderInput::add(const std::string& path, Cut cut) {
  FilePart part{path};
  struct stat status{};
  const bool readable = part.is_stdin() ? fstat(STDIN_FILENO, &status) == 0
                                        : stat(path.c_str(), &status) == 0 && access(path.c_str(), R_OK) == 0;
  if (!readable) cannot_read(part.name(), system_message());
  if (S_ISDIR(status.st_mode)) cannot_read(part.name(), system_message(EISDIR));
  part.sized = S_ISREG(status.st_mode);
  const auto size = static_cast<uint64_t>(part.sized ? status.st_size : 0);
  progress_->total += size;

  const bool whole = cut == Cut::Never || part.is_stdin();
  const uint64_t pieces = whole ? 1 : std::clamp<uint64_t>(size / kLeastPartBytes, 1, parts_.size());
  for (uint64_t piece = 1; piece <= pieces; ++piece) {
    part.begin = part.end.value_or(0);
    part.end.reset();
    if (piece < pieces) part.end = std::max(part.begin, next_line_start(path, size / pieces * piece));
    std::vector<FilePart>& parts = parts_[next_task_++ % parts_.size()];
    if (!parts.empty()) parts.back().more_follow = true;
    parts.push_back(part);
  }
}

std::unique_ptr<ByteStream> ReaderInput::open(const FilePart& part, Source& source) const {
  source.begin({part.name(), part.begin > 0 ? line_counter(part) : nullptr, part.more_follow});
  std::unique_ptr<ByteStream> stream = open_file(part, progress_);
  if (simulated_) stream = in_full_blocks(std::move(stream));
  if (is_compressed(part.path)) stream = decompress(std::move(stream), part.path);
  if (!is_utf8_name(encoding_)) stream = decode(std::move(stream), encoding_);
  return stream;
}

BadRecord ReaderInput::undecodable(Origin origin, std::string_view record) const {
  if (record.starts_with(kGzipMagic) || record.starts_with(kZstdMagic)) {
    return {origin, std::string(record), "this is compressed data",
            "decompress it, or give it as a file whose name ends in .gz or .zst"};
  }
  return {origin, std::string(record), fmt::format("not valid {}: {}", encoding_, quote(record)),
          "name the file's encoding with --encoding"};
}

}  // namespace storm
