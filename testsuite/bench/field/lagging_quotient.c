/* The quotient is computed at the end of one iteration and used in the next, as an iterator does. */
#include "../kernels/harness.h"

KERNEL add(const float *x, const float *bias, float *y, int n, int inner, int size) {
  int at = 0;
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    y[i] = x[i] + bias[at];
    at = (i + 1) / inner % size;
  }
#else
  for (int i = 0; i < n; at = at + 1 == size ? 0 : at + 1) {
    float b = bias[at];
    for (int end = i + inner < n ? i + inner : n; i < end; i++) y[i] = x[i] + b;
  }
#endif
}

int main(void) {
  int n = opaque(4 * 64 * 196);
  float *x = random_floats(n), *bias = random_floats(64), *y = random_floats(n);
  MEASURE(add(x, bias, y, n, opaque(196), opaque(64)), y, 4 * n);
}

// limit: (i + 1) / inner % size => 0
