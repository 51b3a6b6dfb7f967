#pragma once

#include "engine/api/coroutine.h"
#include "engine/cluster/links.h"
#include "engine/runtime/checkpoint/checkpoint.h"

namespace storm::cluster {

/// One end of the way that parts of checkpoints take between the coordinator and a member, piece by piece.
/// Both ends keep the blobs of the last part that went either way, so those are not sent again.
class StateTransfer {
 public:
  /// `piece` is the kind of this end's letters. The blobs that come are kept in the folder `scratch`.
  StateTransfer(Links& links, size_t peer, LetterKind piece, std::string scratch)
      : links_(links), peer_(peer), piece_(piece), scratch_(std::move(scratch)) {}

  /// The next letter must then tell the other end to `take_part`.
  Coroutine send(Checkpoint part);

  /// A letter after its kind. Throws a RunError if it cannot be kept.
  void take_piece(ByteReader in);
  Checkpoint take_part();

 private:
  using BlobsByNumber = std::map<uint64_t, std::shared_ptr<const Blob>>;
  class SpooledBlob;

  Coroutine send_piece(uint64_t blob, std::string_view bytes);

  Links& links_;
  size_t peer_;
  LetterKind piece_;
  std::string scratch_;
  BlobsByNumber known_;
  uint64_t last_number_ = 0;
  /// Of the part that is coming.
  std::string bytes_;
  std::map<uint64_t, std::shared_ptr<SpooledBlob>> coming_;
};

}  // namespace storm::cluster
