/* A leaky rectifier with one slope a plane, written with a conditional. */
#include "../kernels/harness.h"

KERNEL leaky(float *y, const float *x, const float *slope, int count, int C, int plane) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < count; i++) y[i] = x[i] > 0 ? x[i] : x[i] * slope[i / plane % C];
#else
  for (int p = 0; p < count / plane; p++) {
    float s = slope[p % C];
    for (int i = p * plane; i < (p + 1) * plane; i++) {
      union {
        float f;
        int32_t i;
      } a = {x[i]}, b = {x[i] * s};
      int32_t keep = -(a.f > 0);
      a.i = (a.i & keep) | (b.i & ~keep);
      y[i] = a.f;
    }
  }
#endif
}

int main(void) {
  int n = 2 * 24 * 784;
  float *x = random_floats(n), *y = random_floats(n), *s = random_floats(24);
  for (int i = 0; i < n; i++) x[i] -= 1.5f;
  MEASURE(leaky(y, x, s, opaque(n), opaque(24), opaque(784)), y, n * sizeof *y);
}

// limit: x[i] > 0 ? x[i] : x[i] * slope[i / plane % C] => x[i] * slope[0]
