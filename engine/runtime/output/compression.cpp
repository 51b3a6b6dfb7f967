#include "engine/runtime/output/compression.h"

#include <fmt/core.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/base/units.h"

namespace storm {
namespace {

constexpr int kGzipWindowBits = MAX_WBITS + 16;
constexpr size_t kScannedBytes = 256 * kKiB;

using ZlibEnd = std::unique_ptr<z_stream, int (*)(z_stream*)>;

void aim(z_stream& stream, std::string_view input, std::string& output) {
  stream.next_in = reinterpret_cast<const Bytef*>(input.data());
  stream.avail_in = static_cast<uInt>(input.size());
  stream.next_out = reinterpret_cast<Bytef*>(output.data());
  stream.avail_out = static_cast<uInt>(output.size());
}

std::string gzip_frame(std::string_view text) {
  constexpr int kUsualMemoryLevel = 8;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindowBits, kUsualMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  const ZlibEnd end(&stream, deflateEnd);
  std::string frame(deflateBound(&stream, text.size()), '\0');
  aim(stream, text, frame);
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END) throw std::bad_alloc();
  frame.resize(stream.total_out);
  return frame;
}

std::string zstd_frame(std::string_view text) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> state(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!state) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(state.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(text.size()), '\0');
  const size_t size = ZSTD_compress2(state.get(), frame.data(), frame.size(), text.data(), text.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  frame.resize(size);
  return frame;
}

enum class Unpacking : uint8_t { GoesOn, EndsFrame, Fails };

/// `unpack` takes bytes off its input, and may overwrite the room that it is given.
template <typename Unpack>
uint64_t end_of_last_frame(const std::string& path, Unpack unpack) {
  std::ifstream file(path, std::ios::binary);
  std::string block(kScannedBytes, '\0');
  std::string room(kScannedBytes, '\0');
  uint64_t read = 0;
  uint64_t end = 0;
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    std::string_view input(block.data(), static_cast<size_t>(file.gcount()));
    read += input.size();
    while (!input.empty()) {
      const Unpacking result = unpack(input, room);
      if (result == Unpacking::EndsFrame) end = read - input.size();
      if (result != Unpacking::Fails) continue;
      throw RunError(fmt::format(
          "cannot add to {}: it is damaged, or not compressed as its name says; move it away", path));
    }
  }
  return end;
}

uint64_t end_of_last_gzip_frame(const std::string& path) {
  z_stream stream{};
  if (inflateInit2(&stream, kGzipWindowBits) != Z_OK) throw std::bad_alloc();
  const ZlibEnd end(&stream, inflateEnd);
  return end_of_last_frame(path, [&](std::string_view& input, std::string& room) {
    aim(stream, input, room);
    const int result = inflate(&stream, Z_NO_FLUSH);
    input.remove_prefix(input.size() - stream.avail_in);
    if (result != Z_STREAM_END) return result == Z_OK ? Unpacking::GoesOn : Unpacking::Fails;
    inflateReset(&stream);
    return Unpacking::EndsFrame;
  });
}

uint64_t end_of_last_zstd_frame(const std::string& path) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> state(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!state) throw std::bad_alloc();
  return end_of_last_frame(path, [&](std::string_view& input, std::string& room) {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{room.data(), room.size(), 0};
    const size_t result = ZSTD_decompressStream(state.get(), &to, &from);
    input.remove_prefix(from.pos);
    if (ZSTD_isError(result) != 0) return Unpacking::Fails;
    return result == 0 ? Unpacking::EndsFrame : Unpacking::GoesOn;
  });
}

uint64_t end_of_last_line(const std::string& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  std::streamoff end = std::max<std::streamoff>(0, file.tellg());
  while (end > 0 && file.seekg(end - 1).peek() != '\n') --end;
  return static_cast<uint64_t>(end);
}

}  // namespace

Compression compression_promised_by(const std::string& path) {
  const std::string extension = ascii_lower(std::filesystem::path(path).extension().string());
  if (extension == ".gz") return Compression::Gzip;
  return extension == ".zst" ? Compression::Zstd : Compression::None;
}

Compression compression_found_in(const std::string& path) {
  std::string start(4, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (start.starts_with("\x1F\x8B")) return Compression::Gzip;
  return start == "\x28\xB5\x2F\xFD" ? Compression::Zstd : Compression::None;
}

std::string compressed(std::string_view text, Compression compression) {
  return compression == Compression::Gzip ? gzip_frame(text) : zstd_frame(text);
}

uint64_t size_of_whole_part(const std::string& path, Compression compression) {
  if (compression == Compression::None) return end_of_last_line(path);
  return compression == Compression::Gzip ? end_of_last_gzip_frame(path) : end_of_last_zstd_frame(path);
}

}  // namespace storm
