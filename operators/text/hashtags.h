#pragma once

#include <string>
#include <string_view>
#include <vector>

// What a hashtag is, written plainly. HashtagFinder is the fast way to the same tags.

namespace storm {

/// The distinct hashtags of a text, normalized and with their `#`.
///
/// A hashtag is `#` and a run of letters, marks, digits, `_` and joiners that holds a letter. It is not
/// right after such a character, nor in a URL, which runs from `://` or a word `www.` to white space or
/// one of `"<>`.
std::vector<std::string> plain_hashtags(std::string_view text);

}  // namespace storm
