// Asks for a tool as the version of Kokkos does that its flags say, and prints what comes of that.
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  const char* tool = getenv("KOKKOS_PROFILE_LIBRARY");
#if VERSION >= 34
  if (argc > 9) puts("--kokkos-tools-help");
#endif
#if VERSION >= 37
  if (tool) puts("a warning");
  if (!tool) tool = getenv("KOKKOS_TOOLS_LIBS");
#endif
  if (!tool) return puts("no tool") < 0;
  bool settings[256] = {true};
  void (*request)(unsigned, bool*) = dlsym(dlopen(tool, RTLD_NOW), "kokkosp_request_tool_settings");
  if (request) request(1, settings);
  return puts(settings[0] ? "fences" : "no fences") < !argv;
}
