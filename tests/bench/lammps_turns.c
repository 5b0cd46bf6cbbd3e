/* lammps_turns INPUT PAIRS SECONDS: runs LAMMPS in short turns of equal work, by two threads in alternation,
 * of which a profiler knows only one. Prints each pair's ratio of times. Whole runs differ by more than
 * sampling costs, but turns that are milliseconds apart share most of that noise. The known thread first runs
 * alone for SECONDS. */
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>

void* lammps_open(int argc, char** argv, MPI_Comm communicator, void** unused);
void lammps_file(void* lammps, const char* path);
char* lammps_command(void* lammps, const char* command);

struct Player {
  sem_t turn;
  double seconds;
};

static void* lammps;
static sem_t turn_over;

static void* play(void* opaque) {
  for (struct Player* self = opaque; sem_wait(&self->turn) == 0; sem_post(&turn_over)) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    /* The input rebuilds its neighbour lists every 20 steps. */
    lammps_command(lammps, "run 20 pre no post no");
    MPI_Barrier(MPI_COMM_WORLD);
    self->seconds = MPI_Wtime() - start;
  }
  return NULL;
}

static void start(struct Player* player, __typeof__(pthread_create)* create) {
  pthread_t thread;
  sem_init(&player->turn, 0, 0);
  if (!create || create(&thread, NULL, play, player) != 0) MPI_Abort(MPI_COMM_WORLD, 1);
}

static void give_turn(struct Player* player) {
  sem_post(&player->turn);
  sem_wait(&turn_over);
}

int main(int argc, char** argv) {
  int rank = 0, level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  char* arguments[] = {"lmp", "-screen", "none", "-log", "none"};
  lammps = lammps_open(5, arguments, MPI_COMM_WORLD, NULL);
  lammps_file(lammps, argv[1]);
  lammps_command(lammps, "thermo 0");

  static struct Player sampled, hidden;
  sem_init(&turn_over, 0, 0);
  start(&sampled, pthread_create);
  start(&hidden, dlsym(dlopen(LIBPTHREAD_SO, RTLD_NOW), "pthread_create"));
  for (double seconds = 0; seconds < atof(argv[3]);) {
    give_turn(&sampled);
    seconds += sampled.seconds;
    MPI_Bcast(&seconds, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  }
  for (int pair = 0; pair < atoi(argv[2]); ++pair) {
    give_turn(pair % 2 ? &sampled : &hidden);
    give_turn(pair % 2 ? &hidden : &sampled);
    if (rank == 0) printf("%f\n", sampled.seconds / hidden.seconds);
  }
  return MPI_Finalize();
}
