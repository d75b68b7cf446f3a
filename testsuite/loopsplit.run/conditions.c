// Conditions on a mode, the quotient, the remainder and one bit of it, and a check that ends the program.
// rewrites: 6
#include "harness.h"

#define KERNEL(name, ...)                                                                                    \
  NOIPA void name(unsigned *restrict o, const unsigned *s, int lo, int n, int d, int k) {                    \
    _Pragma("loopsplit require") for (int i = lo; i < n; i++) { __VA_ARGS__; }                               \
  }
KERNEL(mode, o[i] = k == 1 ? s[i / d] : k == 2 ? s[i % d] : o[i] + 1)
KERNEL(owner, if (i / d % 3 == k) o[i] += s[i / d])
KERNEL(parity, if (((i / d + i % d) & 1) == (k & 1)) o[i] += s[i % d])
KERNEL(border, _Bool edge = (i % d < k) | (i % d >= d - k); o[i] = edge ? 0 : s[i / d])
KERNEL(nibble, int r = i % d; o[i] = r & 1 ? s[i / d] >> 4 : s[i / d] & 15)
KERNEL(checked, if (k > 8) abort(); o[i] = s[i / d] << k)

int main(void) {
  unsigned table[256];
  for (unsigned i = 0; i < 256; i++) table[i] = i * 2246822519u;
  EACH (int, d, 1, 2, 3, 8, 33, 300) {
    EACH (int, lo, 0, 1, 37)
      EACH (int, n, 0, 2, 99, 256)
        for (int k = 0; k < 4; k++) {
          mode(out, table, lo, n, d, k), flush();
          owner(out, table, lo, n, d, k), flush();
          parity(out, table, lo, n, d, k), flush();
          border(out, table, lo, n, d, k), flush();
          nibble(out, table, lo, n, d, k), flush();
          checked(out, table, lo, n, d, k), flush();
        }
    checked(out, table, 5, 5, d, 9), flush();
    report("divisor", d);
  }
  return 0;
}
