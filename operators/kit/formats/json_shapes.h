#pragma once

#include <span>
#include <vector>

#include "engine/tuple/text_store.h"
#include "operators/kit/formats/json_lines.h"
#include "operators/kit/formats/json_path.h"
#include "operators/kit/formats/json_shapes_simd.h"

namespace storm {

/// The faster way through JSON lines that have a known *shape*: that differ from an earlier line only in
/// their scalars. Such a line is valid if those are, and its paths lead to the same ones, so it needs no
/// parsing.
class JsonShapes {
 public:
  /// The paths must outlive it.
  explicit JsonShapes(std::span<const JsonPath> paths) : paths_(paths) {}

  /// Of a valid object or array. False if the shape is not new or of no use, as when a path leads to no
  /// scalar.
  bool learn(std::string_view line, JsonLines& lines);
  void forget();

  /// Writes what each path leads to, if the line is valid and of a known shape. Long text may refer to the
  /// value that the line was loaded from.
  bool pick(JsonLines& lines, size_t index, Value* values, TextStore& store);

 private:
  static constexpr size_t kMostScalars = 512;
  /// The place of the scalar that is always null.
  static constexpr uint16_t kNowhere = kMostScalars;

  /// Each is followed by a scalar, but the last. False if they were all there.
  bool add_steps(std::span<const std::string_view> gaps);
  bool check_scalars(size_t unchecked, std::span<const uint16_t> picked, JsonLines& lines, Value* values,
                     TextStore& store) const;

  std::span<const JsonPath> paths_;
  std::vector<ShapeStep> steps_;
  uint16_t shapes_ = 0;
  /// By shape and path: the place of its scalar.
  std::vector<uint16_t> picked_;
  std::vector<JsonScalar> scalars_ =
      std::vector(kMostScalars + 1, JsonScalar{.form = JsonScalar::Form::Null});
};

}  // namespace storm
