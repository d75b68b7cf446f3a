/* A search that usually leaves at its first element. */
#include "../kernels/harness.h"

KERNEL first_odd_one(int *out, const uint64_t *x, int n, uint64_t d) {
#pragma loopsplit
  for (int i = 0; i < n; i++)
    if (x[i] % d) {
      *out = i;
      return;
    }
}

int main(void) {
  int n = opaque(16), d = opaque(4096), *out = calloc(2000, 4);
  uint64_t *x = calloc(4000, 8);
  for (int i = 0; i < 4000; i++) x[i] = next_random() | 1;
  MEASURE(for (int c = 0; c < 2000; c++) first_odd_one(out + c, x + c, n, d), out, 2000 * 4);
}

// limit: x[i] % d => x[i] & (d - 1)
