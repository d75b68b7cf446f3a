/* Fills a ramp; the sizes come from an accessor that answers 1 for an axis that the tensor lacks. */
#include "../kernels/harness.h"

struct tensor {
  float *data;
  int count, rank, *shape;
};

static inline int extent(const struct tensor *t, int axis) { return axis < t->rank ? t->shape[axis] : 1; }

KERNEL ramp(const struct tensor *t) {
  float *y = t->data;
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < t->count; i++) y[i] = i % extent(t, 3) * 0.5f + i / extent(t, 3) % extent(t, 2);
#else
  int w = extent(t, 3), h = extent(t, 2);
  for (int r = 0; r < t->count / w; r++)
    for (int c = 0; c < w; c++) y[r * w + c] = c * 0.5f + r % h;
#endif
}

int main(void) {
  int n = 8 * 64 * 64, shape[] = {1, 8, 64, opaque(64)};
  struct tensor t = {random_floats(n), opaque(n), opaque(4), shape};
  MEASURE(ramp(&t), t.data, n * sizeof(float));
}

// limit: i % extent(t, 3) => i
// limit: i / extent(t, 3) % extent(t, 2) => 1
