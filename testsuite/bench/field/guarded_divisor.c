/* A divisor that only one branch uses, and that is zero in the other call. */
#include "../kernels/harness.h"

KERNEL route(const float *x, const float *s, float *y, int n, int d, int grouped) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = x[i] * (grouped ? s[i / d] : s[i]);
#else
  if (!grouped)
    for (int i = 0; i < n; i++) y[i] = x[i] * s[i];
  else
    for (int b = 0, g = 0; b < n; b += d, g++) {
      float f = s[g];
      for (int i = b, end = b + d < n ? b + d : n; i < end; i++) y[i] = x[i] * f;
    }
#endif
}

int main(void) {
  int n = opaque(50003);
  float *x = random_floats(n), *s = random_floats(n), *y = random_floats(n);
  route(x, s, y, n, opaque(0), opaque(0));
  route(x, s, y, opaque(0), opaque(0), opaque(1));
  MEASURE(route(x, s, y, n, opaque(64), opaque(1)), y, n * sizeof *y);
}

// limit: i / d => 0
