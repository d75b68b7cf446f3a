/* Multiplies polynomials modulo x^n + 1. */
#include "../kernels/harness.h"

KERNEL multiply(const uint16_t *a, const uint16_t *b, uint16_t *c, int n) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (i + j < n)
        c[(i + j) % n] += (unsigned)a[i] * b[j];
      else
        c[(i + j) % n] -= (unsigned)a[i] * b[j];
#else
  for (int i = 0; i < n; i++) {
    unsigned f = a[i];
    for (int j = 0; j < n - i; j++) c[i + j] += f * b[j];
    for (int j = n - i; j < n; j++) c[i + j - n] -= f * b[j];
  }
#endif
}

int main(void) {
  int n = opaque(509);
  uint16_t *a = random_bytes(2 * n), *b = random_bytes(2 * n), *c = random_bytes(2 * n);
  MEASURE(multiply(a, b, c, n), c, 2 * n);
}

// limit: i + j < n => 1
// limit: (i + j) % n => j
