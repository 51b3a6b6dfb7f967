#include "engine/cluster/state_transfer.h"

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>

#include "engine/runtime/checkpoint/format.h"

namespace storm::cluster {
namespace {

constexpr size_t kPieceBytes = 256 * kKiB;
constexpr size_t kMostPiecesUnderWay = 8;
/// In place of a blob's number: the bytes of the part itself.
constexpr uint64_t kNoBlob = 0;

}  // namespace

/// It holds no descriptor, since a coordinator has those of all tasks.
class StateTransfer::SpooledBlob final : public Blob {
 public:
  explicit SpooledBlob(const std::string& folder) : path_(fmt::format("{}/blob-{}", folder, next_number())) {}
  ~SpooledBlob() override { unlink(path_.c_str()); }

  void append(std::string_view bytes) {
    if (!(std::ofstream(path_, std::ios::binary | std::ios::app) << bytes << std::flush))
      throw RunError(fmt::format("cannot write {}: {}", path_, system_message()));
    size_ += bytes.size();
  }

  uint64_t size() const override { return size_; }

  void read(uint64_t offset, std::span<char> out) const override {
    if (out.empty()) return;
    std::ifstream file(path_, std::ios::binary);
    if (!file.seekg(static_cast<std::streamoff>(offset)).read(out.data(), std::ssize(out)))
      throw RunError(fmt::format("cannot read {}: {}", path_, system_message()));
  }

 private:
  static uint64_t next_number() {
    static uint64_t last = 0;
    return ++last;
  }

  std::string path_;
  uint64_t size_ = 0;
};

Coroutine StateTransfer::send(Checkpoint part) {
  std::map<const Blob*, uint64_t> numbers;
  for (const auto& [number, blob] : known_) numbers[blob.get()] = number;
  const uint64_t last_known = last_number_;
  BlobsByNumber used;
  const std::string bytes = encode_checkpoint(part, [&](const std::shared_ptr<const Blob>& blob) {
    uint64_t& number = numbers[blob.get()];
    if (number == kNoBlob) number = ++last_number_;
    used[number] = blob;
    return BlobFile{number};
  });
  part = {};
  known_ = std::move(used);
  std::string piece;
  for (auto blob = known_.upper_bound(last_known); blob != known_.end(); ++blob) {
    for (uint64_t offset = 0; offset < blob->second->size(); offset += piece.size()) {
      piece.resize(std::min<uint64_t>(blob->second->size() - offset, kPieceBytes));
      blob->second->read(offset, piece);
      co_await send_piece(blob->first, piece);
    }
  }
  for (size_t offset = 0; offset < bytes.size(); offset += kPieceBytes)
    co_await send_piece(kNoBlob, std::string_view(bytes).substr(offset, kPieceBytes));
}

Coroutine StateTransfer::send_piece(uint64_t blob, std::string_view bytes) {
  if (links_.unconfirmed(peer_) >= kMostPiecesUnderWay / 2) links_.probe(peer_);
  while (links_.unconfirmed(peer_) >= kMostPiecesUnderWay) co_await Pause::yield();
  ByteWriter out = begin_with(piece_);
  out.put_count(blob);
  out.put_bytes(bytes);
  links_.send(peer_, std::move(out));
}

void StateTransfer::take_piece(ByteReader in) {
  const uint64_t number = in.count();
  if (number == kNoBlob) {
    bytes_ += in.bytes();
    return;
  }
  std::shared_ptr<SpooledBlob>& blob = coming_[number];
  if (!blob) blob = std::make_shared<SpooledBlob>(scratch_);
  blob->append(in.bytes());
}

Checkpoint StateTransfer::take_part() {
  for (auto& [number, blob] : std::exchange(coming_, {})) known_[number] = std::move(blob);
  BlobsByNumber used;
  Checkpoint part = decode_checkpoint(std::exchange(bytes_, {}), [&](const BlobFile& file) {
    last_number_ = std::max(last_number_, file.number);
    std::shared_ptr<const Blob>& blob = known_[file.number];
    // An empty one has had no piece.
    if (!blob) blob = std::make_shared<SpooledBlob>(scratch_);
    return used[file.number] = blob;
  });
  known_ = std::move(used);
  return part;
}

}  // namespace storm::cluster
