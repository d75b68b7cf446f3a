/* Rolls a row right; the dividend starts below zero. */
#include "../kernels/harness.h"

KERNEL roll(const float *x, float *y, int n, int shift) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = x[((i - shift) % n + n) % n];
#else
  int at = (n - shift % n) % n;
  for (int i = 0; i < n - at; i++) y[i] = x[at + i];
  for (int i = n - at; i < n; i++) y[i] = x[at + i - n];
#endif
}

int main(void) {
  int n = opaque(50003);
  float *x = random_floats(n), *y = random_floats(n);
  MEASURE(roll(x, y, n, opaque(777)), y, n * sizeof *y);
}

// limit: ((i - shift) % n + n) % n => i
