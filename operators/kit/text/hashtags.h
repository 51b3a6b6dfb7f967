#pragma once

#include <string>
#include <string_view>
#include <vector>

// What a hashtag is, written plainly. HashtagFinder is the fast way to the same tags.

namespace storm {

constexpr std::string_view kWideHashSign = "＃";

/// The distinct hashtags of a text, as normalize_hashtag gives them.
///
/// A hashtag is `#` or `＃` and a run of letters, marks, digits, `_` and joiners that holds a letter, and
/// that may have the punctuation of some scripts inside, such as `·`. It is not right after such a run, not
/// the scheme of a URL, and not in a URL. That runs from `://`, a word `www.` or the `/` behind a host's name
/// to white space or one of `"<>`.
std::vector<std::string> plain_hashtags(std::string_view text);

/// Normalized and behind `#`, whichever sign it had, if any.
std::string normalize_hashtag(std::string_view tag);

}  // namespace storm
