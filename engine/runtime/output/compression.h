#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace storm {

/// A compressed output is a series of frames that each stand alone. So it can be cut back to the end of one,
/// and added to.
enum class Compression : uint8_t { None, Gzip, Zstd };

/// By its extension.
Compression compression_promised_by(const std::string& path);
/// By its first bytes.
Compression compression_found_in(const std::string& path);

/// One frame. The compression must not be None.
std::string compressed(std::string_view text, Compression compression);

/// The size of a file less the frame, or in plain text the line, that was being written when a run was
/// killed. Throws a RunError if it is not so compressed.
uint64_t size_of_whole_part(const std::string& path, Compression compression);

}  // namespace storm
