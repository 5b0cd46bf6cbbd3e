// The functions of libc that we call and that sanitizers intercept, kept within each preloaded library. We
// start before a sanitizer does, and its interceptors would then crash. Later, they would object to our
// memory.
#include "hpcrun/intercept/versions.hpp"

// Asking by version passes over interceptors, which have none. None of these takes more than three words.
#define PLUMBLINE_DIRECT(name)                                                                         \
  static constinit std::atomic<void*> libcs_##name = nullptr;                                          \
  [[gnu::constructor(200)]] static void find_libcs_##name() {                                          \
    if (!libcs_##name) libcs_##name = dlvsym(RTLD_NEXT, #name, PLUMBLINE_FIRST_GLIBC);                 \
  }                                                                                                    \
  extern "C" [[gnu::visibility("hidden"), gnu::used]] long direct_##name(long, long, long) asm(#name); \
  long direct_##name(long a, long b, long c) {                                                         \
    find_libcs_##name();                                                                               \
    return reinterpret_cast<long (*)(long, long, long)>(libcs_##name.load())(a, b, c);                 \
  }

PLUMBLINE_DIRECT(dl_iterate_phdr)
PLUMBLINE_DIRECT(dladdr)
PLUMBLINE_DIRECT(dlerror)
PLUMBLINE_DIRECT(dlopen)
PLUMBLINE_DIRECT(makecontext)
PLUMBLINE_DIRECT(on_exit)
PLUMBLINE_DIRECT(pthread_attr_getstacksize)
PLUMBLINE_DIRECT(pthread_key_create)
PLUMBLINE_DIRECT(pthread_setcanceltype)
