! Loops for functions= to pick among. Each comment names the procedure that its loop is written in.
module filters; type grid; real, allocatable :: cells(:, :); end type
contains
  subroutine Stretch(y, x, n, d)
    integer :: n, d, i
    real :: y(n), x(n)
    do i = 1, n ! filters::stretch
      y(i) = y(i) / 3.0 * &
             x((i - 1) / d + 1)
    end do
  end subroutine
end module

subroutine cycle_through(y, x, n, d)
  integer :: n, d, i
  real :: y(n), x(0:n)
  do i = 1, n ! cycle_through
    y(i) = y(i) + x(mod(i, d))
  end do
end subroutine

subroutine threaded(y, x, n, d)
  integer :: n, d, i
  real :: y(n), x(0:n)
  !$omp parallel do firstprivate(d)
  do i = 1, n ! threaded
    y(i) = y(i) - x(i / d) ! threaded
  end do
end subroutine
