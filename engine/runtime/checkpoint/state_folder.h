#pragma once

#include <set>

#include "engine/base/file_descriptor.h"
#include "engine/runtime/checkpoint/format.h"

namespace storm {

/// The folder that `--state` names: the last two checkpoints and their blobs. One thread at a time uses it,
/// and every failure is a RunError.
class StateFolder {
 public:
  using Warn = std::function<void(const std::string&)>;

  /// Makes the folder if need be.
  explicit StateFolder(std::string path);
  /// The newest checkpoint of a folder that a run may be writing to. Changes nothing.
  static std::optional<Checkpoint> peek(const std::string& path, const Warn& warn);

  const std::string& path() const { return path_; }
  /// Keeps other runs out of it while this object lasts. False if one is in it. All that follows is for after
  /// that.
  bool try_lock();

  /// The newest checkpoint that is sound, or nothing if there never was one. Changes no file.
  std::optional<Checkpoint> load(const Warn& warn);
  /// The same for the one before that which was loaded last.
  Checkpoint load_earlier(const Warn& warn);
  /// Returns once the checkpoint would outlast a loss of power. If that fails, the last one still stands.
  void store(const Checkpoint& checkpoint);

  /// A short text that is kept beside the checkpoints; empty if there is none.
  std::string note(const std::string& name) const;
  void set_note(const std::string& name, std::string_view text) const;

 private:
  struct ReadOnly {};

  StateFolder(std::string path, ReadOnly /*tag*/) : path_(std::move(path)) {}

  /// Of those with these numbers.
  Checkpoint load_newest(const std::set<uint64_t>& numbers, const Warn& warn);
  Checkpoint read(const std::string& name);
  std::shared_ptr<const Blob> load_blob(const BlobFile& file);
  BlobFile store_blob(const std::shared_ptr<const Blob>& blob);
  /// Makes a file of what `fill` gives to the function that it is passed, and syncs it.
  template <typename Fill>
  void write(const std::string& name, Fill fill) const;
  void sync() const;
  void remove_all_but(const std::set<std::string>& kept) const;
  [[noreturn]] void cannot_save() const;

  std::string path_;
  FileDescriptor folder_;
  /// Checkpoints and blobs are numbered together, and no number is used again.
  uint64_t next_number_ = 1;
  uint64_t loaded_number_ = 0;
  /// The files of the last good checkpoint, and those of its blobs that are still in use.
  std::set<std::string> files_;
  std::map<std::weak_ptr<const Blob>, BlobFile, std::owner_less<>> blobs_;
};

}  // namespace storm
