// Known I/O on several files, which take turns on one descriptor.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "planted.h"

static char bytes[1000];

NAMED void save(void) {
  const int file = creat("résultat 1.dat", 0600);
  for (int i = 0; i < 10; ++i) (void)!write(file, bytes, 1000);
  close(file);
}

NAMED void pass(void) {
  int ends[2];
  (void)!pipe(ends);
  (void)!write(ends[1], bytes, 7);
  (void)!read(ends[0], bytes, 7);
  close(ends[0]);
  close(ends[1]);
}

NAMED void copy(void) {
  const int from = open("résultat 1.dat", O_RDONLY), to = creat("copy", 0600);
  sendfile(to, from, NULL, 4000);
  dup2(to, from);
  (void)!write(from, bytes, 5);
  close(from);
  close(to);
}

NAMED void log_it(void) {
  FILE* log = fopen("log", "w");
  fputs("twelve bytes", log);
  fclose(log);
  fopen("no/such/file", "r");
}

// One file for each number.
NAMED void scatter(int count) {
  for (int i = 0; i < count; ++i) {
    snprintf(bytes, sizeof bytes, "part%d", i);
    const int file = creat(bytes, 0600);
    (void)!write(file, bytes, 1);
    close(file);
  }
}

int main(int argc, char** argv) {
  if (argc > 1) scatter(atoi(argv[1]));
  save();
  pass();
  copy();
  log_it();
}
