// flags: -ffast-math
/* Sums and sums of squares for each group of channels, channels last.
   The inputs are small integers, so every order of summation gives the same bits. */
#include "../kernels/harness.h"

KERNEL stats(float *sum, float *sq, const float *x, int pixels, int C, int G) {
  int D = C / G;
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < pixels * C; i++) {
    int g = i % C / D;
    sum[g] += x[i];
    sq[g] += x[i] * x[i];
  }
#else
  float a[C], b[C];
  for (int c = 0; c < C; c++) a[c] = b[c] = 0;
  for (int p = 0; p < pixels; p++)
    for (int c = 0; c < C; c++) a[c] += x[p * C + c], b[c] += x[p * C + c] * x[p * C + c];
  for (int g = 0; g < G; g++)
    for (int c = g * D; c < (g + 1) * D; c++) sum[g] += a[c], sq[g] += b[c];
#endif
}

int main(void) {
  int n = 100 * 320;
  float *x = random_floats(n), *out = calloc(64, sizeof *out);
  for (int i = 0; i < n; i++) x[i] = next_random() % 8;
  MEASURE(stats(out, out + 32, x, opaque(100), opaque(320), opaque(32)), out, 64 * sizeof *out);
}

// limit: i % C / D => 0
// limit: float *sum, float *sq => float *restrict sum, float *restrict sq
