! Rank 1 gives up, with the error code 3. MODULE is mpi or mpi_f08.
subroutine give_up
  use MODULE
  integer :: error
  call MPI_Abort(MPI_COMM_WORLD, 3, error) ! here
end

program aborts
  use MODULE
  integer :: rank, error
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Barrier(MPI_COMM_WORLD, error)
  if (rank == 1) call give_up
  call MPI_Barrier(MPI_COMM_WORLD, error)
end
