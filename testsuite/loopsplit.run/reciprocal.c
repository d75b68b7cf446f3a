// Dividends next to large multiples of the divisor, where a rounded reciprocal (integer, float
// or double) is off by one.
// rewrites: 1
// falls-back: a size is 2^61 or more
// falls-back: a size is 2^63 or more
// falls-back: the divisor is not positive
#include "harness.h"

#define KERNEL(T)                                                                                            \
  NOIPA void run_##T(uint64_t *o, T lo, T n, T step, T d) {                                                  \
    _Pragma("loopsplit") for (T i = 0; i < n; i++) o[i] =                                                    \
        (uint64_t)((lo + i * step) / d) * 31 + (uint64_t)((lo + i * step) % d);                              \
  }
#define SWEEP(T, MAX, BITS, SIGNED)                                                                          \
  for (int bit = 0; bit < BITS; bit++)                                                                       \
    EACH (int, delta, -1, 0, 1, 3, 33) {                                                                     \
      uint64_t ud = (1ull << bit) + delta;                                                                   \
      if (ud == 0 || ud > MAX) continue;                                                                     \
      T d = ud;                                                                                              \
      EACH (T, top, MAX - 40, MAX / 2, MAX / 256, MAX / 2048)                                                \
        EACH (T, step, 1, 3) {                                                                               \
          T lo = top / d * d < 12 ? 0 : top / d * d - 12;                                                    \
          int is_huge = ((uint64_t)top | ud) >> 61 != 0;                                                     \
          SLOW_IF(is_huge, run_##T(o, lo, 16, step, d));                                                     \
          if (SIGNED) SLOW_IF(is_huge, run_##T(o + 16, -lo, 16, -step, d));                                  \
          if (SIGNED) SLOW(run_##T(o + 32, lo, 16, step, -d));                                               \
          if (top / d >= 15)                                                                                 \
            SLOW_IF(is_huge, run_##T(o + 48, d - 1, 15, top / d / 15 * d - d + (d > 1), d));                 \
          for (int k = 0; k < 64; k++) put(o[k]);                                                            \
        }                                                                                                    \
    }                                                                                                        \
  report(#T, 0);
KERNEL(int32_t) KERNEL(uint32_t) KERNEL(int64_t) KERNEL(uint64_t) int main(void) {
  static uint64_t o[64];
  SWEEP(int32_t, INT32_MAX, 31, 1)
  SWEEP(uint32_t, UINT32_MAX, 32, 0)
  SWEEP(int64_t, INT64_MAX, 63, 1)
  SWEEP(uint64_t, UINT64_MAX, 64, 0)
  return 0;
}
