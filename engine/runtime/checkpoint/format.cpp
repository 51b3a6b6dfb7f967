#include "engine/runtime/checkpoint/format.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "engine/api/saved_time.h"

namespace storm {
namespace {

constexpr std::string_view kMagic = "storm-run checkpoint\n";

std::string checksum_of(std::string_view bytes) {
  XXH64_canonical_t digest;
  XXH64_canonicalFromHash(&digest, XXH3_64bits(bytes.data(), bytes.size()));
  return {std::begin(digest.digest), std::end(digest.digest)};
}

void put_component(ByteWriter& out, const SavedComponent& component, const StoreBlob& store) {
  out.put_count(component.terms.size());
  for (const auto& [name, value] : component.terms) {
    out.put_bytes(name);
    out.put_bytes(value);
  }
  out.put_flag(component.output.has_value());
  if (component.output) component.output->save(out);
  out.put_count(component.tasks.size());
  for (const SavedTask& task : component.tasks) {
    out.put_bytes(task.bytes);
    out.put_count(task.blobs.size());
    for (const std::shared_ptr<const Blob>& blob : task.blobs) {
      const BlobFile file = store(blob);
      for (const uint64_t number : {file.number, file.size, file.checksum}) out.put_count(number);
    }
  }
}

SavedComponent read_component(ByteReader& in, const LoadBlob& load) {
  SavedComponent component;
  for (size_t terms = in.length(); terms > 0; --terms) {
    const std::string_view name = in.bytes();
    component.terms.emplace_back(name, in.bytes());
  }
  if (in.flag()) component.output = OutputMark::read(in);
  for (size_t tasks = in.length(); tasks > 0; --tasks) {
    SavedTask& task = component.tasks.emplace_back(SavedTask{std::string(in.bytes())});
    for (size_t blobs = in.length(); blobs > 0; --blobs)
      task.blobs.push_back(load({in.count(), in.count(), in.count()}));
  }
  ByteReader::require(!component.tasks.empty());
  return component;
}

}  // namespace

std::string seal_checkpoint(std::string_view content) {
  std::string file;
  file.reserve(kMagic.size() + content.size() + sizeof(XXH64_canonical_t));
  file.append(kMagic).append(content);
  file += checksum_of(file);
  return file;
}

std::string encode_checkpoint(const Checkpoint& checkpoint, const StoreBlob& store) {
  ByteWriter out;
  out.put_count(checkpoint.version);
  out.put_int(checkpoint.time.count());
  out.put_flag(checkpoint.simulated);
  out.put_count(checkpoint.components.size());
  for (const auto& [id, component] : checkpoint.components) {
    out.put_bytes(id);
    put_component(out, component, store);
  }
  if (checkpoint.receipts) {
    out.put_bytes(checkpoint.receipts->own);
    out.put_bytes(checkpoint.receipts->before);
    out.put_flag(checkpoint.receipts->is_first);
  }
  return seal_checkpoint(out.bytes());
}

Checkpoint decode_checkpoint(std::string_view file, const LoadBlob& load) {
  ByteReader::require(file.starts_with(kMagic) && file.size() >= kMagic.size() + sizeof(XXH64_canonical_t));
  const std::string_view covered = file.substr(0, file.size() - sizeof(XXH64_canonical_t));
  ByteReader::require(file.ends_with(checksum_of(covered)));
  ByteReader in(covered.substr(kMagic.size()));
  const uint64_t version = in.count();
  ByteReader::require(version > 0);
  if (version > kStateVersion)
    throw LaterFormat(
        fmt::format("it has format {}, and this release reads only up to {}", version, kStateVersion));
  Checkpoint checkpoint{.time = saved_duration(in), .simulated = in.flag(), .version = version};

  for (size_t components = in.length(); components > 0; --components) {
    const std::string id(in.bytes());
    checkpoint.components[id] = read_component(in, load);
  }
  if (!in.empty())
    checkpoint.receipts = Receipts{std::string(in.bytes()), std::string(in.bytes()), in.flag()};
  ByteReader::require(in.empty());
  return checkpoint;
}

uint64_t scan_blob(const Blob& blob, const std::function<void(std::string_view)>& visit) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> hash(XXH3_createState(), XXH3_freeState);
  XXH3_64bits_reset(hash.get());
  std::string piece;
  for (uint64_t offset = 0; offset < blob.size(); offset += piece.size()) {
    piece.resize(std::min<uint64_t>(blob.size() - offset, 256 * kKiB));
    blob.read(offset, piece);
    XXH3_64bits_update(hash.get(), piece.data(), piece.size());
    visit(piece);
  }
  return XXH3_64bits_digest(hash.get());
}

}  // namespace storm
