// A test that stays the same through a group becomes a mask, here that of a gather.
// rewrites: 1
#include "harness.h"

#ifdef __x86_64__
#define WITH_GATHERS __attribute__((target("tune=skylake")))
#else
#define WITH_GATHERS
#endif

WITH_GATHERS NOIPA void transpose(unsigned *restrict y, const unsigned *x, const unsigned *s, int step,
                                  int first, int n, int e) {
  long h = e + 1;
#pragma loopsplit
  for (long i = first; i < n; i++) {
    long c = i / (h * 5), b = i / 5 - c * h, a = i % (h * 5) % 5;
    if (s[c] & 1) y[i] ^= x[(int)a * step + (int)b];
  }
}

int main(void) {
  static unsigned x[256], s[256];
  for (int i = 0; i < 256; i++) x[i] = i * 77 + 1, s[i] = i * 3 + 1;
  EACH (int, e, 1, 4, 9, 30)
    EACH (int, n, 8, 47, 100, 256) {
      for (int first = 0; first < 3; first++) transpose(out, x, s, 2, first, n, e), flush();
      report("masks", n);
    }
}
