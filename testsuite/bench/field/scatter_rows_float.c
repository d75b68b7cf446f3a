/* Accumulates each input row into the output row that a table of floats names, from one flat index. */
#include "../kernels/harness.h"

KERNEL scatter(float *y, const float *x, const float *row, int count, int width) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < count; i++) y[(int)row[i / width] * width + i % width] += x[i];
#else
  for (int r = 0; r < count / width; r++) {
    float *to = y + (int)row[r] * width;
    for (int c = 0; c < width; c++) to[c] += x[r * width + c];
  }
#endif
}

int main(void) {
  int n = 128 * 256;
  float row[128];
  for (int r = 0; r < 128; r++) row[r] = next_random() % 128;
  float *x = random_floats(n), *y = random_floats(n);
  MEASURE(scatter(y, x, row, opaque(n), opaque(256)), y, n * sizeof *y);
}

// limit: (int)row[i / width] * width + i % width => i
