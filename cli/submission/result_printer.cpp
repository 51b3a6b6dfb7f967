#include "cli/submission/result_printer.h"

#include <poll.h>
#include <unistd.h>

#include "cli/views/console.h"
#include "cli/views/log.h"

namespace storm {

void ResultPrinter::print_next() {
  pollfd reader_gone{STDOUT_FILENO, 0, 0};
  poll_for({&reader_gone, 1}, Duration());
  is_stdout_closed_ = is_stdout_closed_ || reader_gone.revents != 0;
  const std::string bytes = is_stdout_closed_ ? "" : client_.next_delivery();
  if (bytes.empty()) return;
  cluster::Delivery delivery = cluster::Delivery::read(ByteReader(bytes));
  for (const std::string& line : delivery.lines) {
    // Every task of a component gives its warnings.
    const bool is_advice = line.starts_with("warning: ") || line.starts_with("note: ");
    if (!is_advice || advice_.insert(line).second) log_line(line);
  }
  is_stdout_closed_ = !print(delivery.rows);
  if (!is_stdout_closed_) summary_ = std::move(delivery.summary);
}

}  // namespace storm
