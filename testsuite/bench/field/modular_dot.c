/* Multiplies a matrix by a vector modulo a prime, as schemes on learning with errors do. */
#include "../kernels/harness.h"

KERNEL multiply(const uint32_t *matrix, const uint32_t *x, uint32_t *y, int rows, int n, uint32_t q) {
#ifndef BY_HAND
#pragma loopsplit
  for (int row = 0; row < rows; row++) {
    uint32_t sum = 0;
    for (int i = 0; i < n; i++) sum = (sum + (uint64_t)matrix[row * n + i] * x[i]) % q;
    y[row] = sum;
  }
#else
  for (int row = 0; row < rows; row++) {
    unsigned __int128 sum = 0;
    for (int i = 0; i < n; i++) sum += (uint64_t)matrix[row * n + i] * x[i];
    y[row] = sum % q;
  }
#endif
}

int main(void) {
  int rows = opaque(32), n = opaque(256);
  uint32_t *matrix = random_bytes(4 * rows * n), *x = random_bytes(4 * n), *y = random_bytes(4 * rows);
  MEASURE(multiply(matrix, x, y, rows, n, opaque(998244353)), y, 4 * rows);
}

// limit: x[i]) % q => x[i]) ^ q
