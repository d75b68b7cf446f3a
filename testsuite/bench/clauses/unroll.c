/* A recurrence with tests at both edges, which no vectorizer helps. */
#include "../kernels/harness.h"

KERNEL smooth(const uint32_t *restrict x, uint32_t *restrict y, int count, int valid) {
  uint32_t state = 0;
#pragma loopsplit unroll(4)
  for (int i = 0; i < count; i++) {
    if (i >= 2) state ^= x[i - 2];
    if (i + 3 < valid) state += x[i + 3];
    y[i] = state;
  }
}

int main(void) {
  int count = opaque(20001);
  uint32_t *x = random_bytes(count * sizeof *x), *y = random_bytes(count * sizeof *y);
  MEASURE(smooth(x, y, count, opaque(count - 40)), y, count * sizeof *y);
}
