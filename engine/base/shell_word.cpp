#include "engine/base/shell_word.h"

#include "engine/base/text.h"

namespace storm {

std::string shell_word(std::string_view text) {
  if (!text.empty() && has_only_letters_digits_and("./-_+,:@%", text)) return std::string(text);
  std::string quoted = "'";
  for (const char& c : text) quoted += c == '\'' ? R"('\'')" : std::string_view(&c, 1);
  return quoted + "'";
}

}  // namespace storm
