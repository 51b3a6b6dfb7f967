#include "operators/kit/child/child.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm {
namespace {

/// What a pipe holds.
constexpr size_t kReadBytes = 64 * kKiB;
/// A longer line of stderr is logged in pieces.
constexpr size_t kMostLineBytes = 64 * kKiB;
constexpr size_t kLastLines = 10;
constexpr size_t kLastLineBytes = 500;

bool is_readable(int fd) {
  pollfd wanted{fd, POLLIN, 0};
  return poll(&wanted, 1, 0) > 0;
}

}  // namespace

Child::Child(const Command& command, Context& context, const std::string& scratch)
    : command_(command), context_(context) {
  try {
    start(scratch);
  } catch (const std::system_error& error) {
    throw RunError(describe("cannot start: " + error.code().message()));
  }
}

void Child::start(const std::string& scratch) {
  events_ = FileDescriptor(epoll_create1(EPOLL_CLOEXEC));
  if (!events_) throw std::system_error(errno, std::generic_category());
  Pipe in;
  Pipe out;
  Pipe err;
  const ProcessGroup& group = group_.emplace(
      command_, std::array{in.read_end.get(), out.write_end.get(), err.write_end.get()}, scratch);
  stdin_ = std::move(in.write_end);
  stdout_ = std::move(out.read_end);
  stderr_ = std::move(err.read_end);
  for (const int fd : {stdin_.get(), stdout_.get(), stderr_.get()}) fcntl(fd, F_SETFL, O_NONBLOCK);
  for (const int fd : {stdout_.get(), stderr_.get(), group.exit_fd()}) watch(fd, EPOLLIN);
}

void Child::watch(int fd, uint32_t events) const {
  epoll_event event{.events = events};
  epoll_ctl(events_.get(), events != 0 ? EPOLL_CTL_ADD : EPOLL_CTL_DEL, fd, &event);
}

void Child::close(FileDescriptor& pipe) const {
  // Another task's fork may hold a copy for a moment, which would keep it watched.
  watch(pipe.get(), 0);
  pipe = FileDescriptor();
}

void Child::flush() {
  if (stdin_ && !input_.empty()) {
    const ssize_t written = write(stdin_.get(), input_.data(), input_.size());
    if (written < 0 && errno != EAGAIN && errno != EINTR) close(stdin_);
    if (written > 0) input_.erase(0, static_cast<size_t>(written));
    if (stdin_) watch(stdin_.get(), input_.empty() ? 0U : EPOLLOUT);
  }
  if (stdin_ && closing_ && input_.empty()) close(stdin_);
  if (!stdin_) input_.clear();
}

bool Child::read_from(FileDescriptor& pipe, std::string& text) const {
  if (!pipe) return false;
  std::array<char, kReadBytes> chunk;  // NOLINT(*-member-init): `read` fills it.
  const ssize_t count = ::read(pipe.get(), chunk.data(), chunk.size());
  if (count == 0) close(pipe);
  if (count > 0) text.append(chunk.data(), static_cast<size_t>(count));
  return count > 0;
}

void Child::read(std::string& output) {
  if (exit_ || !group_) return;
  read_stderr();
  if (read_from(stdout_, output) || !is_readable(group_->exit_fd())) return;
  const ExitStatus status = group_->end();
  // It may have written more just before it exited.
  if (read_from(stdout_, output)) return;
  drain_stderr();
  exit_ = status;
}

void Child::kill() {
  if (group_) group_->end();
  drain_stderr();
}

bool Child::read_stderr() {
  if (!read_from(stderr_, stderr_line_)) return false;
  size_t whole = stderr_line_.rfind('\n') + 1;
  if (stderr_line_.size() - whole > kMostLineBytes) whole = stderr_line_.size();
  complain(std::string_view(stderr_line_).substr(0, whole));
  stderr_line_.erase(0, whole);
  return true;
}

void Child::drain_stderr() {
  while (read_stderr()) {
  }
  complain(std::exchange(stderr_line_, {}));
}

void Child::log(std::string_view text) const {
  while (!text.empty()) context_.log(printable(repair_utf8(take_line(text))));
}

void Child::complain(std::string_view text) {
  log(text);
  while (!text.empty()) {
    if (last_words_.size() == kLastLines) last_words_.pop_front();
    last_words_.emplace_back(trim(take_line(text)).substr(0, kLastLineBytes));
  }
}

std::string Child::describe(std::string_view what) const {
  return fmt::format("the child of {} task {}, {}, {}", quote(context_.component_id()), context_.task_index(),
                     command_.shown(), what);
}

std::string Child::describe_failure(std::string_view what) const {
  if (!has_complained()) return describe(what);
  const std::vector<std::string> lines(last_words_.begin(), last_words_.end());
  return describe(what) + "; its last errors were: " + printable(repair_utf8(join(lines, " | ")));
}

}  // namespace storm
