/* Sums block-scaled partial dot products; the loop steps by the run-time block size and divides by it. */
#include "../kernels/harness.h"

KERNEL gemv(float *y, const int8_t *q, const float *scale, const float *x, long rows, long n, long block) {
  long blocks = (n + block - 1) / block;
  for (long r = 0; r < rows; r++) {
    float total = 0;
#ifndef BY_HAND
#pragma loopsplit require
    for (long at = 0; at < n; at += block) {
      long b = at / block;
#else
    for (long at = 0, b = 0; at < n; at += block, b++) {
#endif
      float part = 0;
      for (long i = at; i < (at + block < n ? at + block : n); i++) part += x[i] * q[r * n + i];
      total += part * scale[r * blocks + b];
    }
    y[r] = total;
  }
}

int main(void) {
  int rows = 16, n = 2048;
  float *x = random_floats(n), *s = random_floats(rows * n), *y = random_floats(rows);
  int8_t *q = random_bytes(rows * n);
  MEASURE(gemv(y, q, s, x, opaque(rows), opaque(n), opaque(16)), y, rows * sizeof *y);
}

// limit: at / block => 0
