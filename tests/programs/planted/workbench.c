// Something for each view of the page: two phases in regions, a late rank, a leak, files, and calls from
// known lines.
#include <mpi.h>
#include <prof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static volatile double sink;
static void* volatile kept;

static double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

__attribute__((noipa)) static void assemble(double seconds) {
  for (const double end = cpu_seconds() + seconds; cpu_seconds() < end;) {
    for (int i = 0; i < 200000; ++i) sink += i;  // assembling
  }
}

__attribute__((noipa)) static void relax(double seconds) {
  for (const double end = cpu_seconds() + seconds; cpu_seconds() < end;) {
    for (int i = 0; i < 200000; ++i) sink = sink / 3 + 1;  // relaxing
  }
}

__attribute__((noipa)) static void borrow(void) {
  for (int i = 0; i < 8; ++i) {
    kept = memset(malloc(16 << 20), 1, 1 << 20);
    assemble(0.04);
    free(kept);
  }
}

__attribute__((noipa)) static void leak(void) { kept = malloc(4 << 20); }

__attribute__((noipa)) static void exchange(int rank) {
  double out[512] = {0}, in[512];
  for (int i = 0; i < 3; ++i) {
    sink += 1;
    MPI_Sendrecv(out, 512, MPI_DOUBLE, 1 - rank, 0, in, 512, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  }
  MPI_Barrier(MPI_COMM_WORLD);  // first barrier
  sink += 1;
  MPI_Barrier(MPI_COMM_WORLD);  // second barrier
}

__attribute__((noipa)) static void save(int rank) {
  FILE* file = fopen(rank ? "one.txt" : "zero.txt", "w");
  for (int i = 0; i <= rank; ++i) fwrite("0123456789", 10, 1, file);
  fclose(file);
}

int main(int argc, char** argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  prof_region_begin("setup");
  borrow();
  leak();
  prof_region_end();
  for (int step = 0; step < 5; ++step) {
    prof_region_begin("step");
    relax(rank ? 0.16 : 0.04);
    exchange(rank);
    prof_region_end();
  }
  save(rank);
  MPI_Finalize();
  return 0;
}
