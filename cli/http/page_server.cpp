#include "cli/http/page_server.h"

#include <dlfcn.h>

#include "cli/memory_file.h"
#include "engine/data/errors.h"

// cpp-httplib sets up OpenSSL as it is loaded, which would add half to the start-up time of every run. So the
// code that links it is a module, which the binary carries within itself and loads only to serve a page.
asm(".pushsection .rodata\n"
    "http_module_begin: .incbin \"" STORM_HTTP_MODULE
    "\"\n"
    "http_module_end:\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char http_module_begin[], http_module_end[];

namespace storm {

std::unique_ptr<PageServer> serve_page(uint16_t port, const Page& page) {
  const MemoryFile file({http_module_begin, http_module_end});
  void* module = dlopen(file.path().c_str(), RTLD_NOW);
  if (module == nullptr) throw RunError(std::string("cannot load the HTTP server: ") + dlerror());
  const auto new_server =
      reinterpret_cast<decltype(&storm_new_page_server)>(dlsym(module, "storm_new_page_server"));
  return std::unique_ptr<PageServer>(new_server(port, page));
}

}  // namespace storm
