// A tool of the user's, which counts kernels. Its ids must come back to it.
#include <stdint.h>
#include <stdio.h>

static uint64_t begun, ended;

void kokkosp_begin_parallel_reduce(const char* name, uint32_t device, uint64_t* id) {
  (void)name, (void)device;
  *id = ++begun;
}

void kokkosp_end_parallel_reduce(uint64_t id) { ended += id == begun; }
void kokkosp_finalize_library(void) { printf("the tool saw %d kernels\n", (int)ended); }
