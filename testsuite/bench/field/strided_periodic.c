/* A periodic difference over a view with a run-time stride that is 1 in practice, like a Fortran
 * assumed-shape array. */
#include "../kernels/harness.h"

KERNEL differ(const float *restrict u, float *restrict v, int n, long su, long sv) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < n; i++) v[i * sv] = u[(i + 1) % n * su] - u[(i - 1 + n) % n * su];
#else
  v[0] = u[su] - u[(n - 1) * su];
  for (int i = 1; i < n - 1; i++) v[i * sv] = u[(i + 1) * su] - u[(i - 1) * su];
  v[(n - 1) * sv] = u[0] - u[(n - 2) * su];
#endif
}

int main(void) {
  int n = opaque(3000);
  float *u = random_floats(n), *v = random_floats(n);
  MEASURE(differ(u, v, n, opaque(1), opaque(1)), v, 4 * n);
}

// limit: (i + 1) % n => i
// limit: (i - 1 + n) % n => 0
