! Formats numbers for 0.7 s, into a string or, with an argument, into a file.
program texts
  implicit none
  character(40) :: text
  real :: time
  integer :: i
  time = 0
  do while (time < 0.7)
    do i = 1, 1000
      if (command_argument_count() == 0) then
        write (text, *) i * 1.234567d0
      else
        write (10, *) i * 1.234567d0
      end if
    end do
    call cpu_time(time)
  end do
end program
