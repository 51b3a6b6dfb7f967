#include "engine/cluster/archive.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

namespace storm::cluster {

void require_reachable(const SharedFolder& folder, const std::string& worker) {
  const std::string note = folder.path + "/" + SharedFolder::kIdentityNote;
  const bool is_usable = access(folder.path.c_str(), W_OK | X_OK) == 0 && access(note.c_str(), R_OK) == 0;
  const std::string cause = is_usable ? "it has another folder of that name" : system_message();
  if (is_usable && read_file(note) == folder.identity) return;
  throw RunError(
      fmt::format("the worker {} cannot use the state folder {}: {}; --state needs a folder that all workers "
                  "share, and that "
                  "their user owns",
                  worker, folder.path, cause));
}

Coroutine Archive::until_answered(std::string& error) {
  while (!answer_) co_await Pause::yield();
  error = *std::exchange(answer_, std::nullopt);
}

Coroutine Archive::open() {
  if (folder_) co_return;
  const std::optional<SharedFolder>& shared = process_.job.folder;
  if (shared) require_reachable(*shared, process_.start.worker);
  StateFolder folder(shared ? shared->path : own_path());
  for (std::string error = "no answer yet"; !shared && !error.empty();) {
    delay_ = "waiting for Storm's blob store: " + error;
    process_.worker.pull(own_path());
    co_await until_answered(error);
  }
  delay_ = fmt::format("waiting for {}, which another run has", folder.path());
  while (!folder.try_lock()) co_await Pause::yield();
  delay_.clear();
  journal_ = Journal::read(folder.note(Journal::kNote));
  Duration newest_time{};
  Coroutine loading = process_.in_background([&] {
    // What is wrong with it is told as an epoch loads it.
    const std::optional<Checkpoint> newest = folder.load([](const std::string& /*warning*/) {});
    if (newest) newest_time = newest->time;
  });
  co_await std::move(loading);
  last_stored_ = newest_time;
  if (journal_.submission != process_.start.submission)
    journal_.hand_over(process_.start.submission, newest_time);
  folder_ = std::move(folder);
}

Coroutine Archive::store(const Checkpoint* checkpoint) {
  Coroutine writing = process_.in_background([this, checkpoint, journal = journal_.bytes()] {
    folder_->set_note(Journal::kNote, journal);
    if (checkpoint != nullptr) folder_->store(*checkpoint);
  });
  co_await std::move(writing);
  if (!process_.job.folder) {
    std::string error;
    process_.worker.push(own_path());
    co_await until_answered(error);
    if (!error.empty()) throw RunError("cannot write a checkpoint to Storm's blob store: " + error);
  }
  if (checkpoint != nullptr) last_stored_ = checkpoint->time;
}

}  // namespace storm::cluster
