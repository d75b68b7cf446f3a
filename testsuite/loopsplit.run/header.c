// The helpers of loopsplit.h, and `expect`, across zero and for both signs of the divisor.
// rewrites: 3
// falls-back: the divisor is not positive
#include "harness.h"
#include <loopsplit.h>

#define PAIR(kind)                                                                                           \
  NOIPA void by_##kind(unsigned *o, int lo, int hi, int d) {                                                 \
    LOOPSPLIT(require)                                                                                       \
    for (int i = lo; i < hi; i++)                                                                            \
      o[i - lo] = loopsplit_##kind##_div(i, d) * 1000 + loopsplit_##kind##_mod(i, d);                        \
  }
PAIR(floor)
PAIR(ceil)
PAIR(euclid)

NOIPA void expected(unsigned *o, int lo, int hi, int d) {
  LOOPSPLIT(expect(6, 33))
  for (int i = 0; i < hi - lo; i++) o[i] += i / d * 1000 + i % d;
}

int main(void) {
  EACH (int, d, 1, 2, 6, 7, 33, -1, -7) {
    EACH (int, lo, -100, -33, -1, 0, 5)
      EACH (int, n, 0, 1, 13, 200) {
        SLOW_IF(d < 0, by_floor(out, lo, lo + n, d)), flush();
        SLOW_IF(d < 0, by_ceil(out, lo, lo + n, d)), flush();
        SLOW_IF(d < 0, by_euclid(out, lo, lo + n, d)), flush();
        SLOW_IF(d < 0, expected(out, lo, lo + n, d)), flush();
      }
    for (int a = -9; a < 9; a++) {
      long long floor_rest = loopsplit_floor_mod(a, d), ceil_rest = loopsplit_ceil_mod(a, d),
                rest = loopsplit_euclid_mod(a, d);
      if (loopsplit_floor_div(a, d) * d + floor_rest != a || floor_rest * d < 0 || floor_rest / d) return 1;
      if (loopsplit_ceil_div(a, d) * d + ceil_rest != a || ceil_rest * d > 0 || ceil_rest / d) return 1;
      if (loopsplit_euclid_div(a, d) * d + rest != a || rest < 0 || rest / d) return 1;
    }
    report("d", d);
  }
}
