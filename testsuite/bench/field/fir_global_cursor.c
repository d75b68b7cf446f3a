/* A filter whose cursor is a global that is bumped and reduced at every tap. */
#include "../kernels/harness.h"

#define TAPS 101
int coef[TAPS], past[TAPS], cursor;

KERNEL filter(const int *in, int *out, int n) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    past[cursor++] = in[i];
    cursor %= TAPS;
    int sum = 0;
    for (int t = TAPS - 1; t >= 0; t--) {
      sum += coef[t] * past[cursor++];
      cursor %= TAPS;
    }
    out[i] = sum;
  }
#else
  for (int i = 0; i < n; i++) {
    past[cursor] = in[i];
    int at = cursor = cursor + 1 == TAPS ? 0 : cursor + 1, sum = 0;
    for (int j = at; j < TAPS; j++) sum += coef[TAPS - 1 - j + at] * past[j];
    for (int j = 0; j < at; j++) sum += coef[at - 1 - j] * past[j];
    out[i] = sum;
  }
#endif
}

int main(void) {
  int n = opaque(500), *out = random_bytes(4 * n), *in = random_bytes(4 * n);
  for (int t = 0; t < TAPS; t++) coef[t] = next_random() & 255;
  for (int i = 0; i < n; i++) in[i] >>= 20;
  MEASURE(filter(in, out, n), out, 4 * n);
}

// limit: * past[cursor++]; cursor %= TAPS; => * past[t];
// limit: cursor %= TAPS => cursor &= 63
