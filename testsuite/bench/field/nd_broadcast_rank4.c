/* Broadcast add over tensors of rank 4: each flat index is unflattened in a loop over dimensions. */
#include "../kernels/harness.h"

enum { rank = 4 };

__attribute__((noipa)) void add(float *y, const float *a, const float *b, int unused, const int64_t *shape,
                                const int64_t *sa, const int64_t *sb, int64_t count) {
#ifndef BY_HAND
#pragma loopsplit
  for (int64_t i = 0; i < count; i++) {
    int64_t rest = i, ia = 0, ib = 0;
    for (int d = rank - 1; d >= 0; d--) {
      int64_t at = rest % shape[d];
      rest /= shape[d];
      ia += at * sa[d];
      ib += at * sb[d];
    }
    y[i] = a[ia] + b[ib];
  }
#else
  int64_t w = shape[rank - 1], ta = sa[rank - 1], tb = sb[rank - 1];
  for (int64_t row = 0; row * w < count; row++) {
    int64_t rest = row, ia = 0, ib = 0;
    for (int d = rank - 2; d >= 0; d--) {
      int64_t at = rest % shape[d];
      rest /= shape[d];
      ia += at * sa[d];
      ib += at * sb[d];
    }
    for (int64_t x = 0; x < w; x++) y[row * w + x] = a[ia + x * ta] + b[ib + x * tb];
  }
#endif
}

int main(void) {
  int64_t shape[] = {2, 8, 16, 128}, sa[] = {16384, 2048, 128, 1}, sb[] = {0, 128, 0, 1};
  int count = opaque(32768);
  float *a = random_floats(count), *b = random_floats(1024), *y = random_floats(count);
  MEASURE(add(y, a, b, opaque(4), shape, sa, sb, count), y, count * sizeof *y);
}

// limit: rest % shape[d] => 0
// limit: rest /= shape[d] => rest = 0
