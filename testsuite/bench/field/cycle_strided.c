/* Adds a repeating operand that has a byte stride; the counter is int and the sizes are 64-bit. */
#include "../kernels/harness.h"

KERNEL add(float *y, const float *a, const char *b, int64_t rows, int64_t n, int64_t period, int64_t step) {
  for (int64_t r = 0; r < rows; r++, y += n, a += n, b += sizeof(float)) {
#ifndef BY_HAND
#pragma loopsplit
    for (int i = 0; i < n; i++) {
      int k = i % period;
      y[i] = a[i] + *(const float *)(b + k * step);
    }
#else
    for (int64_t i = 0; i < n; i += period)
      for (int64_t k = 0; k < period && k < n - i; k++) y[i + k] = a[i + k] + *(const float *)(b + k * step);
#endif
  }
}

int main(void) {
  int n = 120 * 200;
  float *a = random_floats(n), *b = random_floats(n), *y = random_floats(n);
  MEASURE(add(y, a, (char *)b, opaque(120), opaque(200), opaque(200), opaque(480)), y, n * sizeof *y);
}

// limit: i % period => 0
