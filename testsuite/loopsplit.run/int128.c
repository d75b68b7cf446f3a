// 128-bit counters, dividends and divisors: there is no wider type to compute bounds in.
// rewrites: 2
// falls-back: a size is 2^61 or more
// falls-back: a size is 2^63 or more
// falls-back: the divisor is not positive
#include "harness.h"

typedef __int128 i128;
typedef unsigned __int128 u128;
static inline unsigned fold(u128 v) { return v + 3 * (v >> 32) + 5 * (v >> 64) + 7 * (v >> 96); }
NOIPA void is_signed(unsigned *o, i128 lo, i128 hi, i128 d) {
#pragma loopsplit
  for (i128 i = lo; i < hi; i++) *o++ = 31 * fold(i / d) + fold(i % d);
}

NOIPA void is_unsigned(unsigned *o, u128 lo, u128 hi, u128 d) {
#pragma loopsplit
  for (u128 i = lo; i != hi; i++) *o++ = 31 * fold(i / d) + fold(i % d);
}

NOIPA void product(unsigned *o, uint64_t n, uint64_t a, uint64_t d) {
#pragma loopsplit
  for (uint64_t i = 0; i < n; i++) o[i] = fold((u128)i * a / d);
}

NOIPA void big_constant(unsigned *o, i128 lo, int n) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = fold((lo + i) % (((i128)1 << 64) + 5)) + fold((lo + i) >> 70);
}

/* Negative values count too. */
static int is_huge(u128 v) { return v >> 61 != 0; }

int main(void) {
  const i128 max = ~(u128)0 >> 1, two64 = (i128)1 << 64;
  EACH (i128, d, 1, 3, 37, -37, two64 - 1, two64, two64 + 3, max, -max - 1) {
    EACH (i128, lo, -max - 1, -two64 - 50, -50, 0, 1000, two64 - 50, max - 120)
      EACH (int, n, 0, 1, 120) {
        SLOW_IF(is_huge(lo) || is_huge(d), is_signed(out, lo, lo + n, d)), flush();
        is_unsigned(out, lo, (u128)lo + n, d), flush();
        if ((uint64_t)d)
          SLOW_IF(is_huge((uint64_t)lo) || is_huge((uint64_t)d), product(out, n, lo, d)), flush();
        big_constant(out, lo, n), flush();
      }
    report("d", fold(d));
  }
  return 0;
}
