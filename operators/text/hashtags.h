#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/data/text_store.h"

namespace storm {

/// Appends the distinct hashtags of a text, normalized and with their `#`. `store` keeps the long ones.
///
/// A hashtag is `#` and a run of letters, marks, digits, `_` and joiners that holds a letter. It is not
/// right after such a character, nor in a URL, which runs from `://` or a word `www.` to white space or
/// one of `"<>`.
void append_hashtags(std::string_view text, Buffer<Value>& tags, TextStore& store);

}  // namespace storm
