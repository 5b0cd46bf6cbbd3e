program regions
  use prof
  implicit none
  include "../openmp/work.inc"
  character(20) :: padded = "inner"

  call work(1)
  call prof_start()
  call prof_region_begin("outer")
  call work(1)
  call prof_region_begin(padded)
  call work(1)
  call prof_region_end()
  call prof_stop()
  call work(1)
  call prof_region_end()
end program
