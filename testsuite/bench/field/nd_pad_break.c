/* Pads a tensor of run-time rank with zeros, leaving the loop over dimensions at the first coordinate
 * outside. */
#include "../kernels/harness.h"

KERNEL pad(float *y, const float *x, long n, int rank, const long *outer, const long *inner,
           const long *margin, const long *stride) {
#ifndef BY_HAND
#pragma loopsplit
  for (long i = 0; i < n; i++) {
    long rest = i, from = 0;
    int inside = 1;
    for (int k = rank - 1; k >= 0; k--) {
      long at = rest % outer[k] - margin[k];
      rest /= outer[k];
      if (at < 0 || at >= inner[k]) {
        inside = 0;
        break;
      }
      from += at * stride[k];
    }
    y[i] = inside ? x[from] : 0;
  }
#else
  long last = rank - 1, width = outer[last], left = margin[last]; /* the last stride is 1 */
  for (long row = 0; row < n / width; row++, y += width) {
    long rest = row, from = 0, size = inner[last];
    for (int k = last - 1; k >= 0 && size; k--) {
      long at = rest % outer[k] - margin[k];
      rest /= outer[k];
      if (at < 0 || at >= inner[k]) size = 0;
      from += at * stride[k];
    }
    for (long c = 0; c < left; c++) y[c] = 0;
    for (long c = 0; c < size; c++) y[left + c] = x[from + c];
    for (long c = left + size; c < width; c++) y[c] = 0;
  }
#endif
}

int main(void) {
  long outer[] = {4, 34, opaque(130)}, inner[] = {4, 32, opaque(128)}, margin[] = {0, 1, opaque(1)},
       stride[] = {4096, 128, opaque(1)};
  long n = opaque(4 * 34 * 130);
  float *x = random_floats(n), *y = random_floats(n);
  MEASURE(pad(y, x, n, opaque(3), outer, inner, margin, stride), y, n * sizeof *y);
}

// limit: y[i] = inside ? x[from] : 0; => y[i] = x[i & 8191];
