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

subroutine once_a_row(y, x, factors, n, d)
  integer :: n, d, i, j
  real :: y(n, 3), x(n), factors(n), t
  do j = 1, 3
    t = exp(x(j))
    do i = 1, n
      y(i, j) = y(i, j) + t * factors((i - 1) / d + 1)
    end do
  end do
end subroutine

! GCC distributes this loop, and vectorizes the half that does not divide.
subroutine side_by_side(y, x, at, n, d)
  integer :: n, d, i, at(n + 1)
  real :: y(n), x(n)
  do i = 1, n
    y(i) = exp(x(i))
    at(i + 1) = at(i) + i / d
  end do
end subroutine

! GCC divides once, after the loop.
subroutine last_quotient(y, x, q, n, d)
  integer :: n, d, i, q
  real :: y(n), x(n)
  do i = 1, n
    y(i) = exp(x(i))
    q = i / d
  end do
end subroutine

! Without the division, GCC could vectorize the outer loop.
subroutine around(y, x, factors, n, d)
  integer :: n, d, i, j
  real :: y(n), x(n), factors(n + 36), t
  do i = 1, n
    t = exp(x(i))
    do j = 1, 12
      t = max(t, factors(i + j * 3) * real(j / d) / 999)
    end do
    y(i) = t
  end do
end subroutine

! The inner loop vanishes with its division.
subroutine folded(y, x, n, d)
  integer :: n, d, i, j, q
  real :: y(n), x(n)
  do j = 1, n
    do i = 1, 80
      q = i / d
    end do
    y(j) = exp(x(j)) * q
  end do
end subroutine

! GCC makes a version of each loop in which the dividend stands still, and the division leaves.
subroutine picked(y, x, factors, n, d, grouped)
  integer :: n, d, i
  logical :: grouped
  real :: y(n), x(n), factors(n + 1)
  do i = 1, n
    y(i) = exp(x(i) * factors(merge(i, 0, grouped) / d + 1))
  end do
end subroutine

subroutine paused(y, x, factors, n, d, moves)
  integer :: n, d, i, k
  logical :: moves
  real :: y(n), x(n), factors(n + 1)
  k = 1
  do i = 1, n
    y(i) = exp(x(i) * factors(k / d + 1))
    if (moves) k = k + 1
  end do
end subroutine

subroutine show(y)
  real :: y(999)
  print *, sum(int(transfer(y, [0]), 8))
end subroutine

program main
  real :: y(999), x(999), factors(999)
  integer :: i, d, at(1000) = 0
  x = [(i / 300.0, i = 1, 999)]
  factors = 1 + x
  do d = 1, 70, 3
    call scaled(y, x, factors, 999, d)
    call in_fours(y, x, factors, 999)
    call once_a_row(y, x, factors, 333, d)
    call show(y)
    call side_by_side(y, x, at, 999, d)
    call show(y)
    call last_quotient(y, x, at(1), 999, d)
    call show(y)
    call folded(y, x, 999, d)
    call show(y)
    call picked(y, x, factors, 998, d, d > 99)
    call show(y)
    call paused(y, x, factors, 998, d, d > 99)
    call show(y)
    call around(y, x, factors, 960, d)
    call show(y)
  end do
end program
