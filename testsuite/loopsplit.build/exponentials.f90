! gfortran lets GCC call the vector form of exp under any flags, and that rounds otherwise.
subroutine scaled(y, x, factors, n, d)
  integer :: n, d, i
  real :: y(n), x(n), factors(n)
  do i = 1, n
    y(i) = exp(x(i)) * factors((i - 1) / d + 1)
  end do
end subroutine

subroutine in_fours(y, x, factors, n)
  integer :: n, i
  real :: y(n), x(n), factors(n)
  do i = 1, n
    y(i) = y(i) + exp(x(i)) * factors((i - 1) / 4 + 1)
  end do
end subroutine

program main
  real :: y(999), x(999), factors(999)
  integer :: i, d
  x = [(i / 300.0, i = 1, 999)]
  factors = 1 + x
  do d = 1, 70, 3
    call scaled(y, x, factors, 999, d)
    call in_fours(y, x, factors, 999)
    print *, sum(int(transfer(y, [0]), 8))
  end do
end program
