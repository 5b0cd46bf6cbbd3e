program pcontrol
  use mpi
  integer :: error
  call MPI_Init(error)
  call MPI_Pcontrol(0)
  call unseen()
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call MPI_Pcontrol(1)
  call seen()
  call MPI_Finalize(error)
end program

subroutine seen()
  call spin()
end subroutine

subroutine unseen()
  call spin()
end subroutine

subroutine spin()
  real :: start, now
  real, volatile :: sum
  call cpu_time(start)
  now = start
  do while (now < start + 0.2)
    do i = 1, 100000
      sum = sum / 2
    end do
    call cpu_time(now)
  end do
end subroutine
