/* Asks for the functions in names.h, in each way that programs do. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

#define NAME(name) void weak_##name(void) __asm__(#name) __attribute__((weak));
#include "names.h"
#undef NAME

static void ask(const char* name, void (*weak)(void), void (*in_table)(void)) {
  void* handles[] = {RTLD_DEFAULT, RTLD_NEXT, dlopen(NULL, RTLD_LAZY)};
  printf("%s %d %d", name, weak != NULL, in_table != NULL);
  for (int i = 0; i < 3; ++i) {
    const int is_found = dlsym(handles[i], name) != NULL;
    printf(" %d%d", is_found, dlerror() != NULL);
  }
  puts("");
}

__attribute__((constructor)) static void ask_for_all(void) {
#define NAME(name)                                             \
  static void (*volatile in_table_##name)(void) = weak_##name; \
  ask(#name, weak_##name, in_table_##name);
#include "names.h"
}

int main(void) { return 0; }
