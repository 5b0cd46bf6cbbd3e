! Spawns two workers of the program in its argument.
program manager
  use mpi
  implicit none
  integer :: workers, error
  character(200) :: worker
  call get_command_argument(1, worker)
  call MPI_Init(error)
  call MPI_Comm_spawn(worker, MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, workers, MPI_ERRCODES_IGNORE, error)
  call MPI_Comm_disconnect(workers, error)
  call MPI_Finalize(error)
end
