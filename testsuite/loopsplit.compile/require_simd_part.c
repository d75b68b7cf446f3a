// needs-avx2: yes
// GCC makes a loop for each arm, and vectorizes only one.
void unswitched(int *restrict y, const int *x, int n, int adds) {
#pragma loopsplit require(simd)
  // error: not vectorized in one of its parts: it has a dependence
  for (int i = 1; i < n; i++)
    if (adds)
      y[i] += x[i];
    else
      y[i] = y[i - 1] * 3;
}

void strided_arm(double *restrict y, const double *x, int n, int is_dense) {
#pragma loopsplit require(simd)
  // error: not vectorized in one of its parts: its accesses skip elements
  for (int i = 0; i < n; i++)
    if (is_dense)
      y[i] = x[i] * 2;
    else
      y[i * 37L] = x[i * 41L];
}
