! As costs.cpp, for what gfortran compiles otherwise: array descriptors, and a module's names.
module cases
  implicit none
  include "work.inc"
contains
  subroutine loops()
    integer :: i, sums(2)
    sums = 0
    !$omp parallel do schedule(dynamic) reduction(+:sums)
    do i = 1, 4
      call work(4)
      sums = sums + [i, 1]
    end do
    if (any(sums /= [10, 4])) error stop
  end subroutine

  subroutine deferred()
    integer, allocatable :: values(:)
    integer :: i
    values = [1, 2, 3]
    do i = 1, 4
      !$omp task firstprivate(values)
      call work(4)
      if (sum(values) /= 6) error stop
      !$omp end task
    end do
  end subroutine

  subroutine task_loops()
    integer :: i, total
    total = 0
    !$omp taskloop num_tasks(4) reduction(+:total)
    do i = 1, 4
      call work(4)
      total = total + i
    end do
    if (total /= 10) error stop
  end subroutine
end module

program costs
  use cases
  call loops()
  !$omp parallel
  !$omp single
  call deferred()
  call task_loops()
  !$omp end single
  !$omp end parallel
end program
