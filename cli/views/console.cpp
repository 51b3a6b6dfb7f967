#include "cli/views/console.h"

#include <unistd.h>

#include "engine/base/errors.h"
#include "engine/base/file_descriptor.h"
#include "engine/base/text.h"
#include "operators/kit/formats/table_layout.h"

namespace storm {

bool print(std::string_view text) {
  if (write_all(STDOUT_FILENO, text)) return true;
  if (errno != EPIPE) throw RunError("cannot write stdout: " + system_message());
  return false;
}

void print_error(std::string_view text) {
  write_all(STDERR_FILENO, text);
}

std::string format_table(const std::vector<std::vector<std::string>>& rows, size_t text_columns) {
  std::string lines;
  for (const std::vector<std::string>& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      lines += (i < text_columns ? '<' : '>') + printable(row[i]) + (i + 1 < row.size() ? '\t' : '\n');
    }
  }
  return TableLayout().align({}, lines);
}

}  // namespace storm
