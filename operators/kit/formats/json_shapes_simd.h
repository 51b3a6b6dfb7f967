#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace storm {

/// A step through the lines of some shapes: bytes that they all have next, and what follows those.
struct ShapeStep {
  static constexpr size_t kMostBytes = 32;
  enum class Then : uint8_t { MoreBytes, Scalar, End };

  std::array<char, kMostBytes> bytes{};
  /// A bit for each that counts.
  uint32_t mask = 0;
  uint8_t size = 0;
  Then then = Then::End;
  /// The step that follows or, at the end, the number of the shape.
  uint16_t next = 0;
  /// The one to try if this one does not fit, or 0.
  uint16_t other = 0;
};

struct JsonScalar {
  /// An Unchecked one has an escape, an exponent or many digits. Any other is valid, and means what it shows.
  enum class Form : uint8_t { Whole, Fraction, Text, Null, True, False, Unchecked };

  const char* begin;
  uint32_t size;
  Form form;
};

struct ShapeMatch {
  /// Null if the line has none of the shapes.
  const ShapeStep* end = nullptr;
  /// How many of its scalars are Unchecked.
  size_t unchecked = 0;
};

/// Follows the steps from the first through a line, and notes its scalars. Behind the line come an LF, which
/// no step has, and 64 bytes that may be read.
ShapeMatch match_shape(const ShapeStep* steps, std::string_view line, JsonScalar* scalars);

}  // namespace storm
