// The bound is too large for any array, which is fine only because the loop overwrites it.
// rewrites: 1
// falls-back: a size is 2^61 or more
// falls-back: the arrays may overlap
#include "harness.h"

NOIPA void fill(uint64_t *o, const uint64_t *n, uint64_t d) {
#pragma loopsplit
  for (uint64_t i = 0; i < *n; i++) o[i] = i / d;
}

int main(void) {
  EACH (uint64_t, n, 15, 40, (1ULL << 61) + 2, (1ULL << 62) + 1, ~0ULL) {
    uint64_t cells[64] = {0};
    cells[20] = n;
    SLOW_IF(n > 20, fill(cells, cells + 20, 3));
    for (int i = 0; i < 64; i++) put(cells[i]);
    report("n", (long long)n);
  }
  return 0;
}
