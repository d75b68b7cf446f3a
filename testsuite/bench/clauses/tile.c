/* Rows of 23 floats, in tiles of one vector with the last one shifted back. */
#include "../kernels/harness.h"

KERNEL scale_rows(const float *restrict x, const float *restrict gain, float *restrict y, int rows,
                  int width) {
  for (int row = 0; row < rows; row++) {
#pragma loopsplit tile(8) tail(overlap)
    for (int i = 0; i < width; i++) y[row * width + i] = x[row * width + i] * gain[row];
  }
}

int main(void) {
  int rows = opaque(1000), width = opaque(23);
  float *x = random_floats(rows * width), *y = random_floats(rows * width), *gain = random_floats(rows);
  MEASURE(scale_rows(x, gain, y, rows, width), y, rows * width * sizeof *y);
}
