#pragma once

#include <optional>
#include <string>

#include "engine/tuple/schema.h"
#include "engine/tuple/text_store.h"
#include "operators/kit/types/time_format.h"
#include "operators/kit/types/untyped.h"

namespace storm {

/// How an input writes its numbers and times.
struct Notation {
  char decimal = '.';
  /// The marks that may mean either decimals or thousands in this input, so that `1,234` is refused.
  std::string doubtful_marks = ",";
  /// Whether the operator has the option `decimal`, so that a message may point to it.
  bool offers_decimal = false;
  std::optional<TimeFormat> time_format;
  /// Of times that have no offset.
  std::optional<Zone> zone;
};

/// The value as one of that type, or nothing if it is none. Null and empty text give null, and so do the
/// words for it in any type but text. Any type leaves a value as it is. `store` keeps the text that a number
/// becomes, and `currency` is set if a number has such a sign.
std::optional<Value> convert(const Value& value, FieldType type, const Notation& notation, TextStore& store,
                             std::string& currency);

struct Misfit {
  /// Follows the value in a sentence: "is no int".
  std::string cause;
  std::string remedy;
};

/// Why `convert` gave nothing.
Misfit explain_misfit(const Value& value, FieldType type, const Notation& notation);

}  // namespace storm
