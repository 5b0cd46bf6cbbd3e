! The interface of work.c.
interface
  subroutine work(parts) bind(c)
    use, intrinsic :: iso_c_binding
    integer(c_int), value :: parts
  end subroutine
end interface
