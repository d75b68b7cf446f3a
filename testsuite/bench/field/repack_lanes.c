/* Regroups interleaved rows from one lane count to another, copying each lane with memcpy. */
#include "../kernels/harness.h"
#include <string.h>

KERNEL regroup(char *y, const char *x, int rows_in, int rows_out, int w, int from, int to, size_t lane) {
#ifndef BY_HAND
#pragma loopsplit
#endif
  for (int r = 0; r < rows_out; r++)
    for (int c = 0; c < w; c++) {
#ifdef BY_HAND
      int row = r * to / from, slot = r * to % from;
#endif
      for (int k = 0; k < to; k++) {
#ifndef BY_HAND
        int row = (r * to + k) / from;
        if (row >= rows_in) break;
        int slot = (r * to + k) % from;
#else
        if (row >= rows_in) break;
#endif
        memcpy(y + (((size_t)r * w + c) * to + k) * lane, x + (((size_t)row * w + c) * from + slot) * lane,
               lane);
#ifdef BY_HAND
        if (++slot == from) slot = 0, row++;
#endif
      }
    }
}

int main(void) {
  int n = 64 * 256;
  float *x = random_floats(n), *y = random_floats(n);
  MEASURE(regroup((char *)y, (char *)x, opaque(64), opaque(16), opaque(256), opaque(1), opaque(4), opaque(4)),
          y, n * sizeof *y);
}

// limit: (r * to + k) / from => r
// limit: (r * to + k) % from => k
