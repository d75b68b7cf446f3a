/* Divides one array of 32-bit integers by another, element by element. */
#include "../kernels/harness.h"

KERNEL divide(const int *x, const int *y, int *out, int n) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < n; i++) out[i] = x[i] / y[i];
#else
  for (int i = 0; i < n; i++) out[i] = (int)((double)x[i] / y[i]);
#endif
}

int main(void) {
  int n = opaque(3079), *x = random_bytes(4 * n), *y = random_bytes(4 * n), *out = random_bytes(4 * n);
  for (int i = 0; i < n; i++) y[i] = y[i] >> 16 | 2;
  MEASURE(divide(x, y, out, n), out, 4 * n);
}

// limit: x[i] / y[i]; => x[i] - y[i];
