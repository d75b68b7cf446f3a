/* Extends a row by reflection, with period 2n - 2. */
#include "../kernels/harness.h"

KERNEL pad(const float *restrict x, float *restrict y, int n, int margin) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = -margin; i < n + margin; i++) {
    int p = 2 * n - 2, k = (i % p + p) % p;
    y[i + margin] = x[k < n ? k : p - k];
  }
#else
  for (int i = 0; i < margin; i++) y[i] = x[margin - i]; /* margin < n */
  for (int i = 0; i < n; i++) y[margin + i] = x[i];
  for (int i = 0; i < margin; i++) y[margin + n + i] = x[n - 2 - i];
#endif
}

int main(void) {
  int n = opaque(2000), margin = opaque(8);
  float *x = random_floats(n), *y = random_floats(n + 2 * margin);
  MEASURE(pad(x, y, n, margin), y, 4 * (n + 2 * margin));
}

// limit: (i % p + p) % p => 0
