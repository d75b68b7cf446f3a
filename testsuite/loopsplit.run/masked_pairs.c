// Unrolled periods interleave masked loads, whose masks GCC's vectorizer would mix up.
// rewrites: 3
#include "harness.h"

#define LOOP(name, value)                                                                                    \
  NOIPA void name(unsigned *restrict o, const unsigned *x, const unsigned *b, int k, int n, int d, int e) {  \
    _Pragma("loopsplit") for (int i = k; i < n; i++) o[i] += x[i] > 2 ? value : 1;                           \
  }

// clang-format off
LOOP(fifths, (i % 5 < e ? b[i / d] : 2))
LOOP(quarters, (i % 4 < e ? b[i / d] : 2))
LOOP(plain, b[i / d] + b[i / d * 2])
// clang-format on

int main(void) {
  unsigned x[256], b[512];
  for (unsigned i = 0; i < 512; i++) x[i / 2] = i * 7 % 5, b[i] = i * i;
  EACH (int, d, 1, 2, 3, 4, 8) {
    EACH (int, e, 1, 3, 5) {
      fifths(out, x, b, e, 250, d, e), flush();
      quarters(out, x, b, e, 250, d, e), flush();
      plain(out, x, b, e, 250, d, e), flush();
    }
    report("d", d);
  }
  return 0;
}
