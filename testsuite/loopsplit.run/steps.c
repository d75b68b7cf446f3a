// Steps that exceed the divisor, do not divide it, are negative or are known only at run time:
// groups differ in length, start at varying remainders, or are skipped.
// rewrites: 2
// falls-back: a dividend may be negative
// falls-back: the divisor is not positive
#include "harness.h"

#define KERNEL(name, STEP, D)                                                                                \
  NOIPA void up_##name(unsigned *o, int lo, int hi, int s, int d) {                                          \
    _Pragma("loopsplit") for (int i = lo; i < hi; i += STEP) *o++ = i / D * 1000u + i % D;                   \
  }                                                                                                          \
  NOIPA void down_##name(unsigned *o, int lo, int hi, int s, int d) {                                        \
    _Pragma("loopsplit") for (int i = hi; i >= lo; i -= STEP) *o++ = i / D * 1000u + i % D;                  \
  }
#define SWEEP(name, skips_groups)                                                                            \
  EACH (int, s, 1, 2, 3, 7, 48, 49, 500)                                                                     \
    EACH (int, d, 1, 2, 6, 7, 48, 100, -48)                                                                  \
      EACH (int, lo, -241, -96, 0, 5)                                                                        \
        EACH (int, n, -1, 0, 1, 95, 96, 250) {                                                               \
          SLOW_IF(d < 0 || (lo < 0 && skips_groups), up_##name(out, lo, lo + n, s, d)), flush();             \
          SLOW_IF(d < 0 || (lo < 0 && skips_groups), down_##name(out, lo, lo + n, s, d)), flush();           \
        }                                                                                                    \
  report(#name, 0);
KERNEL(run_time, s, d)
KERNEL(three, 3, d)
KERNEL(by_48, s, 48)
KERNEL(five_48, 5, 48)
KERNEL(four_48, 4, 48)
KERNEL(seven_3, 7, 3) KERNEL(same, s, s) NOIPA void any_sign(unsigned *o, int x, int n, int s, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++, x += s) o[i] = x / d * 1000u + x % d;
}

int main(void) {
  SWEEP(run_time, 0)
  SWEEP(three, 0)
  SWEEP(by_48, 0)
  SWEEP(five_48, 0)
  SWEEP(four_48, 0)
  SWEEP(seven_3, 1)
  SWEEP(same, 0)
  for (int s = -9; s <= 9; s++)
    EACH (int, d, 1, 4, 64, -7)
      EACH (int, x, -300, 0, 63, 300) SLOW_IF(d < 0, any_sign(out, x, 250, s, d)), flush();
  report("zero or negative step", 0);
  return 0;
}
