#include "operators/kit/files/converters.h"

#define ZLIB_CONST
#include <fmt/core.h>
#include <iconv.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <array>
#include <cerrno>

#include "engine/base/text.h"
#include "operators/kit/files/binary_formats.h"

namespace storm {
namespace {

/// A stream made from another, piece by piece.
class Converter : public ByteStream {
 public:
  explicit Converter(std::unique_ptr<ByteStream> source) : source_(std::move(source)) {}
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;

  std::optional<size_t> read(std::span<char> room) final {
    while (true) {
      const size_t waiting = input_.size();
      if (const size_t made = convert(input_, room); made > 0) return made;
      if (input_.size() < waiting) continue;
      if (ended_) return finish(input_, room);
      std::memmove(block_.data(), input_.data(), waiting);
      const std::optional<size_t> count = source_->read(std::span(block_).subspan(waiting));
      input_ = {block_.data(), waiting + count.value_or(0)};
      if (!count) return std::nullopt;
      ended_ = *count == 0;
    }
  }

  int fd() const final { return source_->fd(); }

 private:
  /// Both remove from `input` what they use and give the number of bytes that they made.
  virtual size_t convert(std::string_view& input, std::span<char> room) = 0;
  /// The source has ended, and `convert` can do no more.
  virtual size_t finish(std::string_view& input, std::span<char> room) = 0;

  std::unique_ptr<ByteStream> source_;
  std::array<char, 64 * kKiB> block_{};
  std::string_view input_{block_.data(), 0};
  bool ended_ = false;
};

class Decompressor : public Converter {
 public:
  Decompressor(std::unique_ptr<ByteStream> source, std::string name)
      : Converter(std::move(source)), name_(std::move(name)) {}

 protected:
  [[noreturn]] void corrupt(const char* detail) const {
    cannot_read(name_,
                std::string("its compressed data is corrupt: ") + (detail != nullptr ? detail : "no detail"));
  }

  /// The input so far ends with a whole frame; a file may have many.
  bool between_frames_ = false;

 private:
  size_t finish(std::string_view& /*input*/, std::span<char> /*room*/) final {
    if (!between_frames_) cannot_read(name_, "it is truncated: its compressed data ends too soon");
    return 0;
  }

  std::string name_;
};

class Gunzip final : public Decompressor {
 public:
  Gunzip(std::unique_ptr<ByteStream> source, std::string name)
      : Decompressor(std::move(source), std::move(name)) {
    constexpr int kGzipHeader = 16;
    if (inflateInit2(&state_, MAX_WBITS + kGzipHeader) != Z_OK) throw std::bad_alloc();
  }
  ~Gunzip() override { inflateEnd(&state_); }

 private:
  size_t convert(std::string_view& input, std::span<char> room) override {
    if (between_frames_) {
      // Tape and block devices pad with zeros, which gzip itself ignores.
      input.remove_prefix(std::min(input.size(), input.find_first_not_of('\0')));
      if (input.empty()) return 0;
      inflateReset(&state_);
    }
    state_.next_in = reinterpret_cast<const Bytef*>(input.data());
    state_.avail_in = static_cast<uInt>(input.size());
    state_.next_out = reinterpret_cast<Bytef*>(room.data());
    state_.avail_out = static_cast<uInt>(room.size());
    const int result = inflate(&state_, Z_NO_FLUSH);
    if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR) corrupt(state_.msg);
    between_frames_ = result == Z_STREAM_END;
    input.remove_prefix(input.size() - state_.avail_in);
    return room.size() - state_.avail_out;
  }

  z_stream state_{};
};

class Unzstd final : public Decompressor {
 public:
  Unzstd(std::unique_ptr<ByteStream> source, std::string name)
      : Decompressor(std::move(source), std::move(name)) {
    if (!state_) throw std::bad_alloc();
    // The library's own limit is below the window of `zstd --long=31`. Only what is filled takes memory.
    ZSTD_DCtx_setParameter(state_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

 private:
  size_t convert(std::string_view& input, std::span<char> room) override {
    if (between_frames_ && input.empty()) return 0;
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{room.data(), room.size(), 0};
    const size_t result = ZSTD_decompressStream(state_.get(), &to, &from);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (ZSTD_isError(result) != 0) corrupt(ZSTD_getErrorName(result));
    between_frames_ = result == 0;
    input.remove_prefix(from.pos);
    return to.pos;
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> state_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

using Iconv = std::unique_ptr<void, decltype(&iconv_close)>;

Iconv open_iconv(const std::string& to, const std::string& from) {
  iconv_t state = iconv_open(to.c_str(), from.c_str());
  return {reinterpret_cast<intptr_t>(state) == -1 ? nullptr : state, iconv_close};
}

/// As `convert`; `invalid` says whether it stopped at bytes that are no character.
size_t run_iconv(const Iconv& state, std::string_view& input, std::span<char> room, bool& invalid) {
  char* from = const_cast<char*>(input.data());
  size_t from_left = input.size();
  char* to = room.data();
  size_t to_left = room.size();
  invalid = iconv(state.get(), &from, &from_left, &to, &to_left) == SIZE_MAX && errno == EILSEQ;
  input.remove_prefix(input.size() - from_left);
  return room.size() - to_left;
}

/// The bytes of the encoding's smallest unit: those of a second line feed, since a BOM may lead the first.
size_t unit_size(const std::string& encoding) {
  const Iconv state = open_iconv(encoding, "UTF-8");
  std::array<char, 16> room{};
  size_t size = 1;
  bool invalid = false;
  for (std::string_view feed : {"\n", "\n"}) size = state ? run_iconv(state, feed, room, invalid) : 1;
  return std::max<size_t>(size, 1);
}

class Decoder final : public Converter {
 public:
  Decoder(std::unique_ptr<ByteStream> source, const std::string& encoding)
      : Converter(std::move(source)), state_(open_iconv("UTF-8", encoding)), unit_(unit_size(encoding)) {}

 private:
  size_t convert(std::string_view& input, std::span<char> room) override {
    bool invalid = false;
    const size_t made = run_iconv(state_, input, room, invalid);
    return invalid && made == 0 ? replace_unit(input, room) : made;
  }

  size_t finish(std::string_view& input, std::span<char> room) override {
    if (!input.empty()) return replace_unit(input, room);
    // Some encodings hold a letter back in case an accent follows.
    char* to = room.data();
    size_t to_left = room.size();
    iconv(state_.get(), nullptr, nullptr, &to, &to_left);
    return room.size() - to_left;
  }

  size_t replace_unit(std::string_view& input, std::span<char> room) const {
    input.remove_prefix(std::min(unit_, input.size()));
    room.front() = '\xFF';
    return 1;
  }

  Iconv state_;
  size_t unit_;
};

}  // namespace

bool is_compressed(const std::string& path) {
  const std::string lower = ascii_lower(path);
  return lower.ends_with(".gz") || lower.ends_with(".zst");
}

std::unique_ptr<ByteStream> decompress(std::unique_ptr<ByteStream> stream, const std::string& path) {
  if (ascii_lower(path).ends_with(".gz")) return std::make_unique<Gunzip>(std::move(stream), path);
  return std::make_unique<Unzstd>(std::move(stream), path);
}

bool is_utf8_name(const std::string& encoding) {
  return ascii_lower(encoding) == "utf-8" || ascii_lower(encoding) == "utf8";
}

bool is_known_encoding(const std::string& encoding) {
  return !encoding.empty() && (is_utf8_name(encoding) || open_iconv("UTF-8", encoding));
}

std::unique_ptr<ByteStream> decode(std::unique_ptr<ByteStream> stream, const std::string& encoding) {
  if (is_utf8_name(encoding)) return stream;
  return std::make_unique<Decoder>(std::move(stream), encoding);
}

BadRecord undecodable(Origin origin, std::string_view record, const std::string& encoding) {
  if (const std::optional<BinaryFormat> format = BinaryFormat::of(record))
    return {origin, std::string(record), fmt::format("this is {}", format->name), format->remedy_for("FILE")};
  return {origin, std::string(record), fmt::format("not valid {}: {}", encoding, quote(record)),
          "name the file's encoding with --encoding"};
}

}  // namespace storm
