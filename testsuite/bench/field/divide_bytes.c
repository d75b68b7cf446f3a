/* Divides bytes by one number. */
#include "../kernels/harness.h"

KERNEL divide(const uint8_t *x, uint8_t *y, long n, uint8_t d) {
#ifndef BY_HAND
#pragma loopsplit
  for (long i = 0; i < n; i++) y[i] = x[i] / d;
#else
  uint16_t magic = 65535 / d + 1; /* needs d > 1 */
  for (long i = 0; i < n; i++) y[i] = (uint32_t)x[i] * magic >> 16;
#endif
}

int main(void) {
  int n = opaque(200003);
  uint8_t *x = random_bytes(n), *y = random_bytes(n);
  MEASURE(divide(x, y, n, opaque(43)), y, n);
}

// limit: x[i] / d => x[i] - d
