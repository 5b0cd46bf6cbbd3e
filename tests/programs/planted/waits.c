// Two ranks that have equal totals, and wait for each other in the way that the argument names. Rank 0 prints
// the time from MPI_Init to MPI_Finalize.
#include <mpi.h>
#include <stdio.h>

#include "planted.h"

enum { kSteps = 30 };

static int rank;
static MPI_Comm ranks;
static char large[2][16 << 20];

NAMED void guilty(void) { burn(0.04); }
NAMED void innocent(double seconds) { burn(seconds); }

NAMED void meet(const char* how, int is_late) {
  double value = 0;
  MPI_Request requests[2];
  if (is(how, "sender")) {
    if (is_late) MPI_Send(&value, 1, MPI_DOUBLE, 1 - rank, 0, ranks);
    if (!is_late) MPI_Recv(&value, 1, MPI_DOUBLE, MPI_ANY_SOURCE, 0, ranks, MPI_STATUS_IGNORE);
  } else if (is(how, "receiver")) {
    if (is_late) MPI_Irecv(&value, 1, MPI_DOUBLE, 1 - rank, 0, ranks, requests);
    if (!is_late) MPI_Issend(&value, 1, MPI_DOUBLE, 1 - rank, 0, ranks, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
  } else if (is(how, "requests")) {
    MPI_Irecv(large[0], 8, MPI_BYTE, 1 - rank, 0, ranks, &requests[0]);
    MPI_Isend(large[1], 8, MPI_BYTE, 1 - rank, 0, ranks, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  } else if (is(how, "iallreduce")) {
    MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, ranks, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
  } else {
    MPI_Barrier(ranks);
  }
}

NAMED void exchange(int bytes) {
  MPI_Sendrecv(large[0], bytes, MPI_BYTE, 1 - rank, 0, large[1], bytes, MPI_BYTE, 1 - rank, 0, ranks,
               MPI_STATUS_IGNORE);
}

// Without anyone being late. A step of `in-step` lasts as long as the clock's period.
NAMED void communicate(const char* mode) {
  const int bytes = is(mode, "small") ? 8 : is(mode, "large") ? sizeof large[0] : 1 << 20;
  memset(large, 1, sizeof large);
  for (int is_done = 0, steps = 0; !is_done; steps++) {
    const double start = MPI_Wtime();
    if (is(mode, "in-step")) {
      while (MPI_Wtime() < start + 0.003) churn(steps, 100);
      for (int goes_on = 1; goes_on; MPI_Bcast(&goes_on, 1, MPI_INT, 0, ranks))
        exchange(bytes), goes_on = MPI_Wtime() < start + 0.005;
    }
    for (int i = 0; i < (bytes > 8 ? 1 : 2000) && !is(mode, "in-step"); i++) exchange(bytes);
    is_done = seconds_on(CLOCK_THREAD_CPUTIME_ID) > 1.5;
    MPI_Bcast(&is_done, 1, MPI_INT, 0, ranks);
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const double start = MPI_Wtime();
  const char* mode = argv[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, 0, rank, &ranks);
  const int only_communicates = is(mode, "small") || is(mode, "large") || is(mode, "in-step");
  if (only_communicates) communicate(mode);
  for (int step = 0; step < kSteps && !only_communicates; ++step) {
    const int is_late = step % 2 == rank;
    if (is_late || is(mode, "healthy")) guilty();
    innocent(0.02);
    meet(mode, is_late);
  }
  if (rank == 0) printf("%f\n", MPI_Wtime() - start);
  MPI_Finalize();
}
