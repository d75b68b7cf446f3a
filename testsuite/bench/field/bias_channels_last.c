/* A per-channel scale over any axis, called for the last axis: the inner size is 1 at run time. */
#include "../kernels/harness.h"

KERNEL scale(float *y, const float *x, const float *s, int count, int C, int inner) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < count; i++) y[i] = x[i] * s[i / inner % C];
#else
  if (inner == 1)
    for (int p = 0; p < count; p += C)
      for (int c = 0; c < C; c++) y[p + c] = x[p + c] * s[c];
  else
    for (int p = 0; p < count / inner; p++)
      for (int i = p * inner; i < (p + 1) * inner; i++) y[i] = x[i] * s[p % C];
#endif
}

int main(void) {
  int n = 128 * 256;
  float *x = random_floats(n), *s = random_floats(256), *y = random_floats(n);
  MEASURE(scale(y, x, s, opaque(n), opaque(256), opaque(1)), y, n * sizeof *y);
}

// limit: i / inner % C => 0
