/* Divides 16-bit values by one number. */
#include "../kernels/harness.h"

KERNEL divide(const uint16_t *x, uint16_t *y, long n, uint16_t d) {
#ifndef BY_HAND
#pragma loopsplit
  for (long i = 0; i < n; i++) y[i] = x[i] / d;
#else
  int bits = 32 - __builtin_clz(d - 1); /* needs d > 2 */
  uint16_t magic = (((1u << bits) - d) << 16) / d + 1, down = 1u << (17 - bits);
  for (long i = 0; i < n; i++) {
    uint16_t high = (uint32_t)x[i] * magic >> 16, sum = high + ((uint16_t)(x[i] - high) >> 1);
    y[i] = (uint32_t)sum * down >> 16;
  }
#endif
}

int main(void) {
  int n = opaque(100003);
  uint16_t *x = random_bytes(2 * n), *y = random_bytes(2 * n);
  MEASURE(divide(x, y, n, opaque(43)), y, 2 * n);
}

// limit: x[i] / d => x[i] - d
