// Runs a line of Python from a function of its own. With an argument, it opens that library for it.
#include <dlfcn.h>
#include <stdlib.h>

#include "../burn.h"

static const char kScript[] =
    "import time\n"
    "def embedded():\n"
    "  end = time.thread_time() + 0.3\n"
    "  while time.thread_time() < end: sum(range(10000))\n"
    "embedded()";

__attribute__((noipa)) void own_work(void) { burn(0.3); }

__attribute__((noipa)) int host(void* python) {
  ((void (*)(void))dlsym(python, "Py_Initialize"))();
  own_work();
  return ((int (*)(const char*))dlsym(python, "PyRun_SimpleString"))(kScript) +
         ((int (*)(void))dlsym(python, "Py_FinalizeEx"))();
}

int main(int argc, char** argv) {
  void* python = dlopen(argc > 1 ? argv[1] : NULL, RTLD_NOW | RTLD_GLOBAL);
  const int status = host(python);
  dlclose(python);
  own_work();
  return status;
}
