/* Counts hashes by an expression that looks like a place in a ring. A test of its range would always fail. */
#include "../kernels/harness.h"

KERNEL count(uint32_t *counts, const uint32_t *hashes, int n, uint32_t size) {
#pragma loopsplit
  for (int i = 0; i < n; i++) counts[(hashes[i] + size - 7) % size]++;
}

int main(void) {
  int n = opaque(20000), size = opaque(1000);
  uint32_t *hashes = random_bytes(4 * n), *counts = random_bytes(4 * size);
  MEASURE(count(counts, hashes, n, size), counts, 4 * size);
}

// limit: 7) % size => 7) & 511
