/* Three elements a call, with a chain of divisions. */
#include "../kernels/harness.h"

KERNEL gather(float *y, const float *x, int n, int first, int w) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = x[(i + first) % w + (i + first) / w % 3 * 50 + (i + first) / w / 3];
}

int main(void) {
  int n = opaque(3), first = opaque(7), w = opaque(5);
  float *x = random_floats(4096), *y = random_floats(4096);
  MEASURE(for (int c = 0; c < 2000; c++) gather(y + 2 * c, x + c, n, first, w), y, 4096 * 4);
}

// limit: (i + first) % w + (i + first) / w % 3 * 50 + (i + first) / w / 3 => i
