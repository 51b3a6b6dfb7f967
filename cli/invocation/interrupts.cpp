#include "cli/invocation/interrupts.h"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

#include "engine/base/spawn.h"

namespace storm {
namespace {

std::atomic<int> first_signal = 0;
std::atomic<const Event*> interrupted = nullptr;

void on_interrupt(int signal) {
  if (first_signal.exchange(signal) != 0) _exit(signal_status(signal));
  const int saved = errno;
  interrupted.load()->raise();
  errno = saved;
}

std::atomic<const Event*> hung_up = nullptr;
/// A standard descriptor that was a terminal at the start, or -1.
std::atomic<int> terminal = -1;
std::atomic<bool> outlives_terminal = false;

void on_hangup(int /*signal*/) {
  const int saved = errno;
  if (terminal < 0 || tcgetpgrp(terminal) >= 0 || outlives_terminal) {
    hung_up.load()->raise();
  } else if (int none = 0; first_signal.compare_exchange_strong(none, SIGTERM)) {
    // Both the kernel and the shell may send it, and that is not a second request to stop.
    interrupted.load()->raise();
  }
  errno = saved;
}

void handle(int signal, void (*handler)(int), struct sigaction* before = nullptr) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, before);
}

}  // namespace

int catch_interrupts() {
  static const Event kEvent;
  interrupted = &kEvent;
  for (const int signal : {SIGINT, SIGTERM}) handle(signal, on_interrupt);
  return kEvent.fd();
}

const Event& catch_hangups() {
  static const Event kEvent;
  hung_up = &kEvent;
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (tcgetpgrp(fd) >= 0) terminal = fd;
  }
  struct sigaction before{};
  handle(SIGHUP, on_hangup, &before);
  if (before.sa_handler == SIG_IGN) outlives_terminal = true;
  return kEvent;
}

std::optional<int> interrupt_status() {
  return first_signal != 0 ? std::optional(signal_status(first_signal)) : std::nullopt;
}

}  // namespace storm
