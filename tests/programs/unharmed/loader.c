/* Follows its arguments: "now", "lazy" or "global" and a library to load; "call" and a function of the
 * library that was loaded last; "close" and the number of a library; "use" and one to call from now on;
 * "sleep" and ms. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char** argv) {
  void *libraries[16], *current = NULL;
  for (int i = 1, count = 0; i + 1 < argc; i += 2) {
    const char *verb = argv[i], *object = argv[i + 1];
    if (!strcmp(verb, "call")) {
      printf("%s %d\n", object, ((int (*)(void))dlsym(current, object))());
    } else if (!strcmp(verb, "close")) {
      dlclose(libraries[atoi(object)]);
    } else if (!strcmp(verb, "use")) {
      current = libraries[atoi(object)];
    } else if (!strcmp(verb, "sleep")) {
      usleep(1000 * atoi(object));
    } else {
      const int mode =
          (strcmp(verb, "lazy") ? RTLD_NOW : RTLD_LAZY) | (strcmp(verb, "global") ? 0 : RTLD_GLOBAL);
      if (!(current = libraries[count++] = dlopen(object, mode))) return puts(dlerror()), 1;
    }
  }
}
