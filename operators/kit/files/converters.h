#pragma once

#include <memory>
#include <string>

#include "operators/kit/files/byte_stream.h"

namespace storm {

/// Whether the name ends in `.gz` or `.zst`.
bool is_compressed(const std::string& path);

/// The content of a stream whose name is_compressed. One that is cut short or corrupt is an error.
std::unique_ptr<ByteStream> decompress(std::unique_ptr<ByteStream> stream, const std::string& path);

bool is_utf8_name(const std::string& encoding);
bool is_known_encoding(const std::string& encoding);

/// A stream in a known encoding as UTF-8. What cannot be decoded becomes the byte 0xFF, which no UTF-8
/// has, so that the reader finds it in the right line.
std::unique_ptr<ByteStream> decode(std::unique_ptr<ByteStream> stream, const std::string& encoding);

/// A record that did not come out of `decode` as valid UTF-8, with the cause and the way out.
BadRecord undecodable(Origin origin, std::string_view record, const std::string& encoding);

}  // namespace storm
