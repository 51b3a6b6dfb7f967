// How a reader's parts are saved in a checkpoint, and matched with the files that a later run finds.

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "operators/kit/files/reader_input.h"

namespace storm {
namespace {

void require_unchanged(const InputFile& was, const InputFile& is) {
  const uint64_t size = was.size.value_or(0);
  if (Fingerprint::of(size, is.path) == was.fingerprint) return;
  if (is.path != was.path) {
    cannot_resume(fmt::format("{} is not the file that was read as {}", is.path, was.path),
                  "give the same inputs in the same order");
  }
  cannot_resume(is.size < size ? fmt::format("{} has been truncated or replaced: it had {} and now has {}",
                                             is.path, count_of(size, "byte"), is.size.value_or(0))
                               : is.path + " has been replaced or changed",
                "put back the file that was read");
}

}  // namespace

void InputPart::save(ByteWriter& state) const {
  file.key.save(state);
  state.put_bytes(file.path);
  file.fingerprint.value_or(Fingerprint()).save(state);
  state.put_count(begin);
  state.put_count(end.value_or(0));
  state.put_count(at.bytes);
  state.put_count(at.lines);
  state.put_count(static_cast<uint8_t>(at.last));
  state.put_flag(at.done);
}

InputPart InputPart::restore(ByteReader& state) {
  InputPart part{{.key = FileKey::restore(state), .path = std::string(state.bytes())}};
  const uint64_t size = part.file.fingerprint.emplace(Fingerprint::restore(state)).size;
  part.file.size = size;
  part.begin = state.count();
  if (const uint64_t end = state.count(); end > 0) part.end = end;
  ByteReader::require(part.begin <= part.end.value_or(size) && part.end.value_or(size) <= size);
  part.at = {.bytes = state.count(),
             .lines = state.count(),
             .last = static_cast<char>(state.index(256)),
             .done = state.flag()};
  return part;
}

void ReaderInput::save(size_t task, ByteWriter& state) const {
  terms_.save(state);
  state.put_count(parts_[task].size());
  for (const InputPart& part : parts_[task]) part.save(state);
}

void ReaderInput::restore(StateReader& state, bool ended) {
  const SavedBy& by = state.saved_by();
  const InputTerms earlier = InputTerms::restore(state);
  for (uint64_t left = state.count(); left > 0; --left) {
    const SavedPart saved{InputPart::restore(state), by.task % parts_.size()};
    if (has_resumed_) continue;
    // A task that has ended may still list a part that another has taken over since.
    SavedPart& kept = saved_[saved.part.file.key].try_emplace(saved.part.begin, saved).first->second;
    if (saved.part.at.bytes > kept.part.at.bytes) kept = saved;
  }
  if (has_resumed_) return;
  // Their number may change only if all have ended or none.
  if (ended)
    std::erase_if(live_tasks_, [&](size_t task) { return task == by.task || by.tasks != parts_.size(); });
  has_resumed_ = by.task + 1 == by.tasks;
  if (has_resumed_) resume(earlier);
}

std::vector<std::string> ReaderInput::positions(std::span<StateReader> states) {
  std::map<std::string, std::map<uint64_t, uint64_t>> lines_by_part;
  for (StateReader& state : states) {
    InputTerms::restore(state);
    for (uint64_t left = state.count(); left > 0; --left) {
      const InputPart part = InputPart::restore(state);
      uint64_t& lines = lines_by_part[part.file.path][part.begin];
      lines = std::max(lines, part.at.lines);
    }
  }
  std::vector<std::string> positions;
  for (const auto& [path, parts] : lines_by_part) {
    uint64_t lines = 0;
    for (const auto& [begin, count] : parts) lines += count;
    positions.push_back(fmt::format("{}: {}", path, count_of(lines, "line")));
  }
  return positions;
}

void ReaderInput::resume(const InputTerms& earlier) {
  const auto has_begun = [](const auto& file) {
    return std::ranges::any_of(file.second, [](const auto& saved) { return saved.second.part.at.bytes > 0; });
  };
  // A run that failed at its first line is put right by another file or encoding.
  if (live_tasks_.size() == parts_.size() && std::ranges::none_of(saved_, has_begun)) return;
  terms_.require_same(earlier, context_);
  for (std::vector<InputPart>& parts : parts_) parts.clear();
  std::vector<const InputFile*> added;
  for (const InputFile& file : files_) {
    const auto parts = saved_.extract(file.key);
    if (parts.empty()) {
      added.push_back(&file);
      continue;
    }
    for (const auto& [begin, saved] : parts.mapped()) resume_part(saved, file);
  }
  if (!saved_.empty()) {
    cannot_resume(saved_.begin()->second.begin()->second.part.file.path + " is no longer among the inputs",
                  "put it back");
  }
  if (!added.empty() && live_tasks_.empty()) refuse_unread(added.front()->path + " is new");
  for (const InputFile* file : added) share_out(*file);
}

void ReaderInput::resume_part(SavedPart saved, const InputFile& file) {
  InputPart& part = saved.part;
  require_unchanged(part.file, file);
  if (!part.end && file.size > part.file.size) part.at.done = false;
  part.file = file;
  const FilePart stored = part.stored();
  const uint64_t size = stored.end.value_or(0) - stored.begin;
  ByteReader::require(part.at.bytes <= size || !is_plain(file.path));
  if (part.at.done) context_.setup().read_progress().done += size;
  const bool stranded = !part.at.done && std::ranges::count(live_tasks_, saved.task) == 0;
  if (stranded && live_tasks_.empty()) refuse_unread(file.path + " has grown");
  (stranded ? next_share() : parts_[saved.task]).push_back(std::move(part));
}

void ReaderInput::refuse_unread(const std::string& change) const {
  cannot_resume(
      fmt::format("{}, but an earlier run has given results that rest on the end of {}, such as those "
                  "of a join",
                  change, quote(context_.component_id())),
      "take away what was added");
}

}  // namespace storm
