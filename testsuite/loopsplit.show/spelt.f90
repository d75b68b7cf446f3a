! Each `shows:` comment is a pattern that the unfolded text of the loop before it must match.
subroutine scale(y, x, mean, n, d)
  integer :: n, d, c
  real :: y(n), x(n), mean(*)
  do c = 1, n
    y(c) = x(c) - mean((c - 1) / d + 1)
  end do
end subroutine
! shows: y\[d \* g \+ r\] = x\[d \* g \+ r\] - mean_g;
