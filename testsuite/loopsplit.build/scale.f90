subroutine stretch(y, factors, n, d)
  integer :: n, d
  real :: y(n), factors(n)
  integer :: i
  do i = 1, n
    y(i) = y(i) * factors((i - 1) / d + 1) + modulo(i - 40, d)
  end do
end subroutine

program main
  real :: y(500), factors(500)
  integer :: d
  integer :: i
  y = [(i, i = 1, 500)]
  factors = y
  d = 30 + command_argument_count()
  call stretch(y, factors, 500, d)
  print *, sum(dble(y))
end program
