#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/config/node.h"

namespace storm {

/// Whether the value under this key is a secret of a SASL or TLS login, as Kafka's clients name them.
bool is_secret_key(std::string_view key);

/// A line of a topology, or a message that quotes one, with a `*` for each byte of what may be a secret: the
/// value after any key that looks like one of those, since a line is shown when it has a mistake.
std::string mask_secrets(std::string line);

/// Makes each secret in a document that came from no placeholder seem to come from `${KEY}`, and gives those.
std::vector<std::string> withhold_secrets(Node& document);

}  // namespace storm
