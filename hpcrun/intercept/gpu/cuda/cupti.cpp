#include "hpcrun/intercept/gpu/cuda/cupti.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "hpcrun/base/text.hpp"

namespace plumbline::run::gpu::cuda {
namespace {

// The newest first, each with the first driver that it works with.
constexpr struct {
  const char* name;
  int driver;
} kReleases[] = {{"libcupti.so.13", 13000}, {"libcupti.so.12", 12000}, {"libcupti.so.11.8", 11000}};

void* open_cupti(int driver) {
  // Two in one process would fight, so the program's own comes first.
  for (const auto& release : kReleases) {
    if (void* loaded = dlopen(release.name, RTLD_NOW | RTLD_NOLOAD)) return loaded;
  }
  for (const auto& release : kReleases) {
    if (release.driver > driver) continue;
    if (void* found = dlopen(release.name, RTLD_NOW)) return found;
    for (const char* toolkit : {static_cast<const char*>(std::getenv("CUDA_HOME")), PLUMBLINE_CUDA_HOME}) {
      for (const char* folder : {"/lib64/", "/extras/CUPTI/lib64/", "/lib/"}) {
        if (void* found = toolkit ? dlopen(Path(toolkit, folder, release.name).c_str(), RTLD_NOW) : nullptr)
          return found;
      }
    }
  }
  return nullptr;
}

}  // namespace

bool Cupti::load() {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  const auto ask = reinterpret_cast<int (*)(int*)>(driver ? dlsym(driver, "cuDriverGetVersion") : nullptr);
  in_driver = reinterpret_cast<const void*>(ask);
  int version = INT32_MAX;
  if (ask) ask(&version);
  void* library = open_cupti(version);
  bool has_all = library != nullptr;
#define PLUMBLINE_FIND(name) \
  has_all = has_all && ((name) = reinterpret_cast<decltype(name)>(dlsym(library, "cupti" #name)));
  PLUMBLINE_CUPTI(PLUMBLINE_FIND)
  dlerror();  // The program must not find ours.
  return has_all;
}

}  // namespace plumbline::run::gpu::cuda
