/* A two-stage pipeline whose temporary is larger than the first-level cache. */
#include "../kernels/harness.h"

enum { MOST = 1 << 17 };

KERNEL pipeline(const uint8_t *restrict x, uint8_t *restrict y, int count) {
  int scaled[MOST];
  for (int i = 0; i < count; i++) scaled[i] = x[i] * 3 + 7;
#pragma loopsplit inline(scaled)
  for (int i = 0; i < count - 1; i++) y[i] = (uint8_t)(scaled[i + 1] - scaled[i]);
}

int main(void) {
  int count = opaque(MOST);
  uint8_t *x = random_bytes(count), *y = random_bytes(count);
  MEASURE(pipeline(x, y, count), y, count);
}
