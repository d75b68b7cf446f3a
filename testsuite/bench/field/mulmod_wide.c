/* Multiplies residues by one factor modulo a 60-bit number. */
#include "../kernels/harness.h"

KERNEL scale(const uint64_t *x, uint64_t *y, int n, uint64_t w, uint64_t p) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = (unsigned __int128)x[i] * w % p;
#else
  uint64_t ratio = ((unsigned __int128)w << 64) / p;
  for (int i = 0; i < n; i++) {
    uint64_t r = x[i] * w - (uint64_t)((unsigned __int128)x[i] * ratio >> 64) * p;
    y[i] = r >= p ? r - p : r;
  }
#endif
}

int main(void) {
  int n = opaque(20001);
  uint64_t p = (1ull << 60) - opaque(93), *x = random_bytes(8 * n), *y = random_bytes(8 * n);
  for (int i = 0; i < n; i++) x[i] %= p;
  MEASURE(scale(x, y, n, x[5], p), y, 8 * n);
}

// limit: * w % p => * w - p
