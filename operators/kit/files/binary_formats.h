#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "operators/kit/files/byte_stream.h"

namespace storm {

/// A kind of file that people take for input, but that is no text.
struct BinaryFormat {
  /// So many of a file's first bytes tell which it is.
  static constexpr size_t kTellingBytes = 4 * kKiB;

  /// Such as "a Parquet file".
  std::string_view name;
  /// A program that prints such a file as text, with `{}` for the file, and what text that is.
  std::string_view command;
  std::string_view prints;
  /// The file is named in SQL rather than by an argument of its own.
  bool in_sql = false;

  static std::optional<BinaryFormat> of(std::string_view first_bytes);

  /// For a shell.
  std::string command_for(std::string_view path) const;
  std::string remedy_for(std::string_view path) const;
};

/// The same stream, unless it begins as a BinaryFormat does: then reading it throws a RunError that says so.
std::unique_ptr<ByteStream> refusing_binary(std::unique_ptr<ByteStream> stream, FilePart part);

/// The same at once, for a regular file.
void refuse_binary_file(const std::string& path);

}  // namespace storm
