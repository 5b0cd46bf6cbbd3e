#include "hpcrun/launcher/papi_events.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include "hpcrun/launcher/installation.hpp"

namespace plumbline::run {
namespace {

const Papi* load_papi() {
  const std::string path = library_folder() + "/libplumbline-papi.so";
  if (access(path.c_str(), F_OK) != 0) return new Papi("this Plumbline was built without PAPI (libpapi-dev)");
  void* plugin = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = plugin ? dlsym(plugin, "plumbline_papi") : nullptr;
  if (!entry) return new Papi(std::string("PAPI cannot be loaded: ") + dlerror());
  return reinterpret_cast<decltype(&plumbline_papi)>(entry)();
}

}  // namespace

const Papi& papi() {
  static const Papi* loaded = load_papi();
  return *loaded;
}

}  // namespace plumbline::run
