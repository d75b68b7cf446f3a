/* Extra work on every thousandth iteration, a constant period. */
#include "../kernels/harness.h"

KERNEL total(const int *x, long *out, int n) {
  long sum = 0, marks = 0;
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    sum += x[i];
    if (i % 1000 == 0) marks += (long)x[i] * x[i] * i;
  }
#else
  for (int b = 0; b < n; b += 1000) {
    marks += (long)x[b] * x[b] * b;
    for (int i = b, end = b + 1000 < n ? b + 1000 : n; i < end; i++) sum += x[i];
  }
#endif
  out[0] = sum, out[1] = marks;
}

int main(void) {
  int n = opaque(100003), *x = random_bytes(n * 4);
  for (int i = 0; i < n; i++) x[i] &= 1023;
  long *out = random_bytes(16);
  MEASURE(total(x, out, n), out, 16);
}

// limit: i % 1000 == 0 => 0
