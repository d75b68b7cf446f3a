/* A ring with a run-time mask, which had no division, read 12 at a time. */
#include "../kernels/harness.h"

KERNEL pop(int *y, const int *ring, int n, int head, int mask) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = ring[(head + i) & mask];
}

int main(void) {
  int n = opaque(12), mask = opaque(15), *ring = random_bytes(4096), *y = random_bytes(4096);
  MEASURE(for (int c = 0; c < 2000; c++) pop(y, ring, n, c * 12, mask), y, 4096);
}

// limit: (head + i) & mask => i
