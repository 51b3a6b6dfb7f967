#include "cli/interrupts.h"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

#include "engine/data/file_descriptor.h"

namespace storm {
namespace {

constexpr int kSignalStatusBase = 128;

std::atomic<int> first_signal = 0;
std::atomic<const Event*> interrupted = nullptr;

void on_interrupt(int signal) {
  if (first_signal.exchange(signal) != 0) _exit(kSignalStatusBase + signal);
  const int saved = errno;
  interrupted.load()->raise();
  errno = saved;
}

}  // namespace

int catch_interrupts() {
  static const Event kEvent;
  interrupted = &kEvent;
  struct sigaction action{};
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  return kEvent.fd();
}

std::optional<int> interrupt_status() {
  return first_signal != 0 ? std::optional(kSignalStatusBase + first_signal) : std::nullopt;
}

}  // namespace storm
