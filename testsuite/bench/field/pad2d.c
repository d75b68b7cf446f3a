/* Surrounds each plane with zeros, from one flat output index. */
#include "../kernels/harness.h"

KERNEL pad(float *y, const float *x, int C, int H, int W, int p) {
  int OH = H + 2 * p, OW = W + 2 * p;
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < C * OH * OW; i++) {
    int w = i % OW - p, h = i / OW % OH - p, c = i / (OW * OH);
    y[i] = h >= 0 && h < H && w >= 0 && w < W ? x[(c * H + h) * W + w] : 0;
  }
#else
  for (int c = 0; c < C; c++)
    for (int h = -p; h < H + p; h++, y += OW) {
      if (h < 0 || h >= H) {
        for (int w = 0; w < OW; w++) y[w] = 0;
        continue;
      }
      for (int w = 0; w < p; w++) y[w] = y[p + W + w] = 0;
      for (int w = 0; w < W; w++) y[p + w] = x[(c * H + h) * W + w];
    }
#endif
}

int main(void) {
  int n = 8 * 58 * 58;
  float *x = random_floats(n), *y = random_floats(n);
  MEASURE(pad(y, x, opaque(8), opaque(56), opaque(56), opaque(1)), y, n * sizeof *y);
}

// limit: w = i % OW - p, h = i / OW % OH - p, c = i / (OW * OH) => w = 0, h = 0, c = 0
