// Nimbus, the supervisors and the workers listen on every address, and Storm has no setting against it.
// They ask for no password and run any jar, so the test cluster preloads this bind(), which narrows
// "every address" to 127.0.0.1. The JVMs are told to use IPv4 only.
#include <netinet/in.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
extern "C" int bind(int socket, const sockaddr* address, socklen_t size) noexcept {
  sockaddr_in narrowed{};
  if (size >= sizeof narrowed && address->sa_family == AF_INET) {
    std::memcpy(&narrowed, address, sizeof narrowed);
    if (narrowed.sin_addr.s_addr == htonl(INADDR_ANY)) narrowed.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return static_cast<int>(syscall(SYS_bind, socket, &narrowed, sizeof narrowed));
  }
  return static_cast<int>(syscall(SYS_bind, socket, address, size));
}
