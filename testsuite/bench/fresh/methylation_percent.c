/* Bisulfite sequencing: the rounded percentage of methylated reads at each CpG site, or 255 if too few cover
 * it. */
#include "../kernels/harness.h"

#ifndef BY_HAND
KERNEL percent(uint8_t *pct, const uint16_t *meth, const uint16_t *unmeth, size_t sites, int min_depth) {
#pragma loopsplit
  for (size_t i = 0; i < sites; i++) {
    int depth = meth[i] + unmeth[i];
    if (depth == 0 || depth < min_depth)
      pct[i] = 255;
    else
      pct[i] = (100 * meth[i] + depth / 2) / depth;
  }
}
#else
KERNEL percent(uint8_t *pct, const uint16_t *meth, const uint16_t *unmeth, size_t sites, int min_depth) {
  int least = min_depth < 1 ? 1 : min_depth;
  for (size_t i = 0; i < sites; i++) {
    int depth = meth[i] + unmeth[i];
    /* Both operands are below 2^23, so the float quotient truncates to the exact one. */
    int q = (int)((float)(100 * meth[i] + (depth >> 1)) / (float)(depth + (depth == 0)));
    pct[i] = q | -(depth < least);
  }
}
#endif

int main(void) {
  size_t sites = opaque(20000);
  int min_depth = opaque(5);
  uint16_t *meth = random_bytes(sites * 2), *unmeth = random_bytes(sites * 2);
  uint8_t *pct = random_bytes(sites);
  for (size_t i = 0; i < sites; i++) meth[i] = next_random() % 41, unmeth[i] = next_random() % 13;
  MEASURE(percent(pct, meth, unmeth, sites, min_depth), pct, sites);
}
