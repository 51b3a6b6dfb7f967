#pragma once

#include "engine/tuple/value.h"
#include "operators/kit/kafka/message.h"

// A message's headers as a map that loses nothing of them. A value that is not UTF-8 is `{base64: TEXT}`. Of
// a name that comes again, the last has the name itself, and each earlier one a further NUL behind it.

namespace storm::kafka {

/// It may refer to the room. The names must be UTF-8.
Value map_of(std::span<const Header> headers, std::string& room);

/// Replaces `headers`. Null has none, and a value that is neither text nor such a map is written as it is
/// printed. False if it is no map, or its base64 is none.
bool read_headers(const Value& map, std::vector<Header>& headers);

}  // namespace storm::kafka
