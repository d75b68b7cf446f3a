/* Steps by two through groups whose size is odd. */
#include "../kernels/harness.h"

KERNEL scale(const float *x, const float *s, float *y, int n, int d) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i + 1 < n; i += 2) {
    y[i] = x[i] * s[i / d];
    y[i + 1] = x[i + 1] * s[i / d];
  }
#else
  for (int g = 0, i = 0; i + 1 < n; g++) {
    float f = s[g];
    for (int end = (g + 1) * d < n - 1 ? (g + 1) * d : n - 1; i < end; i += 2) {
      y[i] = x[i] * f;
      y[i + 1] = x[i + 1] * f;
    }
  }
#endif
}

int main(void) {
  int n = opaque(50003);
  float *x = random_floats(n), *s = random_floats(n), *y = random_floats(n);
  MEASURE(scale(x, s, y, n, opaque(125)), y, n * sizeof *y);
}

// limit: s[i / d] => (float)d
