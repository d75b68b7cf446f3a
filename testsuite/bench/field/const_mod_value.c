/* A constant remainder used as a value, which GCC had already vectorized. */
#include "../kernels/harness.h"

KERNEL weigh(int *restrict y, const int *restrict x, int n) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = x[i] * (i % 7);
}

int main(void) {
  int n = opaque(4000), *x = calloc(n, 4), *y = random_bytes(n * 4);
  for (int i = 0; i < n; i++) x[i] = next_random();
  MEASURE(weigh(y, x, n), y, n * 4);
}

// limit: i % 7 => i
