/* Pads a tensor of run-time rank by reflection. */
#include "../kernels/harness.h"

static inline int mirrored(int at, int size) {
  at = at < 0 ? -at : at;
  return at >= size ? 2 * size - 2 - at : at;
}

KERNEL reflect(float *y, const float *x, int n, int rank, const int *outer, const int *inner,
               const int *margin, const int *stride) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    int rest = i, from = 0;
    for (int k = rank - 1; k >= 0; k--)
      from += mirrored(rest % outer[k] - margin[k], inner[k]) * stride[k], rest /= outer[k];
    y[i] = x[from];
  }
#else
  int last = rank - 1, width = outer[last], left = margin[last],
      size = inner[last]; /* the last stride is 1 */
  for (int row = 0; row < n / width; row++, y += width) {
    int rest = row, from = 0;
    for (int k = last - 1; k >= 0; k--)
      from += mirrored(rest % outer[k] - margin[k], inner[k]) * stride[k], rest /= outer[k];
    for (int c = 0; c < left; c++) y[c] = x[from + left - c];
    for (int c = 0; c < size; c++) y[left + c] = x[from + c];
    for (int c = left + size; c < width; c++) y[c] = x[from + mirrored(c - left, size)];
  }
#endif
}

int main(void) {
  int outer[] = {4, 34, opaque(130)}, inner[] = {4, 32, opaque(128)}, margin[] = {0, 1, opaque(1)},
      stride[] = {4096, 128, opaque(1)};
  int n = opaque(4 * 34 * 130);
  float *x = random_floats(n), *y = random_floats(n);
  MEASURE(reflect(y, x, n, opaque(3), outer, inner, margin, stride), y, n * sizeof *y);
}

// limit: y[i] = x[from]; => y[i] = x[i & 8191];
