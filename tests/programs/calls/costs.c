/* Prints the nanoseconds that one step of `pingpong`, `self`, `malloc`, `write` or `lock` takes, ten calls
 * deep: the least of several rounds, since noise only adds. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

static int rank;
static void* volatile sink;

#ifdef WITH_MPI
static void ping_pong(long steps) {
  double value = 0;
  while (steps-- > 0) {
    if (rank == 0) MPI_Send(&value, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    MPI_Recv(&value, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1) MPI_Send(&value, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
  }
}

static void send_to_self(long steps) {
  double value = 0, copy;
  while (steps-- > 0)
    MPI_Sendrecv(&value, 1, MPI_DOUBLE, 0, 0, &copy, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
#endif

static void allocate(long steps) {
  while (steps-- > 0) free(sink = malloc(64));
}

static void write_bytes(long steps) {
  const int descriptor = open("/dev/null", O_WRONLY);
  while (steps-- > 0 && write(descriptor, "12345678", 8) == 8) continue;
  close(descriptor);
}

static void* do_nothing(void* argument) { return argument; }

static void lock(long steps) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  while (steps-- > 0) pthread_mutex_lock(&mutex), pthread_mutex_unlock(&mutex);
}

__attribute__((noipa)) static void descend(int depth, void (*work)(long), long steps) {
  depth > 1 ? descend(depth - 1, work, steps) : work(steps);
  sink = NULL;
}

static double seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

/* WORK STEPS ROUNDS */
int main(int argc, char** argv) {
  void (*work)(long) = strcmp(argv[1], "malloc") == 0 ? allocate : write_bytes;
  if (strcmp(argv[1], "lock") == 0) {
    /* Until a program has had a second thread, glibc's locks use no atomic instruction. */
    pthread_t thread;
    pthread_create(&thread, NULL, do_nothing, NULL);
    pthread_join(thread, NULL);
    work = lock;
  }
#ifdef WITH_MPI
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  work = strcmp(argv[1], "self") == 0 ? send_to_self : ping_pong;
#endif
  const long steps = atol(argv[2]);
  double least = 1e9;
  for (int round = atoi(argv[3]); round > 0; round--) {
    const double start = seconds();
    descend(10, work, steps);
    const double taken = seconds() - start;
    if (taken < least) least = taken;
  }
  if (rank == 0) printf("%f\n", 1e9 * least / steps);
#ifdef WITH_MPI
  MPI_Finalize();
#endif
}
