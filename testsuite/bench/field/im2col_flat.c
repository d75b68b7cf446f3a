/* Gathers padded patches into columns from one flat index. */
#include "../kernels/harness.h"

KERNEL patches(const float *image, float *col, int channels, int size, int window) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < channels * window * window * size * size; i++) {
    int x = i % size, y = i / size % size, tap = i / size / size;
    int sx = x + tap % window - 1, sy = y + tap / window % window - 1, c = tap / window / window;
    col[i] = sx >= 0 && sx < size && sy >= 0 && sy < size ? image[(c * size + sy) * size + sx] : 0;
  }
#else
  for (int c = 0; c < channels; c++)
    for (int ky = -1; ky < window - 1; ky++)
      for (int kx = -1; kx < window - 1; kx++)
        for (int sy = ky; sy < size + ky; sy++)
          for (int sx = kx; sx < size + kx; sx++)
            *col++ = sx >= 0 && sx < size && sy >= 0 && sy < size ? image[(c * size + sy) * size + sx] : 0;
#endif
}

int main(void) {
  int n = 2 * 9 * 56 * 56;
  float *image = random_floats(2 * 56 * 56), *col = random_floats(n);
  MEASURE(patches(image, col, opaque(2), opaque(56), opaque(3)), col, 4 * n);
}

// limit: x = i % size, y = i / size % size, tap = i / size / size => x = 1, y = 1, tap = 0
