! Planted times, under a frame that is far larger than the kernel's copy of a stack.
subroutine burn(seconds)
  real(8) :: seconds, start, time
  real(8), volatile :: x
  call cpu_time(start)
  time = start
  x = 1
  do while (time < start + seconds)
    do i = 1, 100000
      x = x * 0.5d0 + 1
    end do
    call cpu_time(time)
  end do
end

subroutine light()
  call burn(0.2d0)
end

recursive subroutine heavy()
  real(8), volatile :: scratch(100000)
  scratch(1) = 0.4d0
  call burn(scratch(1))
end

program shares
  call light()
  call heavy()
end
