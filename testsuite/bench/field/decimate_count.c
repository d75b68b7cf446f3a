/* Integrate and dump: one output for every R inputs. */
#include "../kernels/harness.h"

KERNEL dump(const int16_t *x, int32_t *y, int n, int R) {
#ifndef BY_HAND
  int32_t acc = 0;
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    acc += x[i];
    if (i % R == R - 1) y[i / R] = acc, acc = 0;
  }
#else
  for (int g = 0; g < n / R; g++) {
    int32_t acc = 0;
    for (int r = 0; r < R; r++) acc += x[g * R + r];
    y[g] = acc;
  }
#endif
}

int main(void) {
  int n = opaque(16000);
  int16_t *x = random_bytes(2 * n);
  int32_t *y = random_bytes(4 * n);
  MEASURE(dump(x, y, n, opaque(64)), y, 4 * n);
}

// limit: if (i % R == R - 1) y[i / R] = acc, acc = 0; => y[0] = acc;
