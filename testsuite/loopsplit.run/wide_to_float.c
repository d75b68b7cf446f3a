// A square has a clear bit, so its recorded bound is just short of the largest unsigned value. GCC 14 and 16
// read that as a small negative one, and convert only the lower half.
// rewrites: 2
// prints: 0x1.2p+67 0x1.2p+61
#include "harness.h"

NOIPA float sum_squares(const uint64_t *scale, const uint64_t *x, long n) {
  float total = 0;
#pragma loopsplit
  for (long i = 0; i < n; i++) {
    uint64_t v = scale[i / 8] * x[i];
    total += (float)(v * v);
  }
  return total;
}

NOIPA void squares(float *restrict y, const uint64_t *scale, const uint64_t *x, long n, long d) {
#pragma loopsplit
  for (long i = 0; i < n; i++) {
    uint64_t v = scale[i / d] * x[i];
    y[i] = (float)(v * v);
  }
}

int main(void) {
  uint64_t scale[64];
  uint64_t x[64];
  float y[64];
  for (int i = 0; i < 64; i++) scale[i] = 3, x[i] = 1 << 29;
  squares(y, scale, x, 64, 32);
  printf("%a %a\n", sum_squares(scale, x, 64), y[9]);
}
