// The range ends at the limit of its type, so the end of the last group, (q+1)*d, and
// n+d-1 are not representable.
// rewrites: 1
// falls-back: a size is 2^61 or more
#include "harness.h"

#define KERNELS(name, T)                                                                                     \
  NOIPA void lt_##name(unsigned *o, T lo, T hi, T d) {                                                       \
    _Pragma("loopsplit") for (T i = lo; i < hi; i++) o[i - lo] =                                             \
        31u * (unsigned)(i / d) + (unsigned)(i % d);                                                         \
  }                                                                                                          \
  NOIPA void last_##name(unsigned *o, T lo, T hi, T d) {                                                     \
    _Pragma("loopsplit") for (T i = lo;; i++) {                                                              \
      o[i - lo] = 31u * (unsigned)(i / d) + (unsigned)(i % d);                                               \
      if (i == hi) break;                                                                                    \
    }                                                                                                        \
  }                                                                                                          \
  NOIPA void const_##name(unsigned *o, T lo, T hi) {                                                         \
    _Pragma("loopsplit") for (T i = lo; i < hi; i++) o[i - lo] =                                             \
        31u * (unsigned)(i / 100) + (unsigned)(i % 100);                                                     \
  }
#define SWEEP(name, T, MAX)                                                                                  \
  EACH (T, d, 1, 2, 3, 7, 64, 100, 65537, MAX / 3, MAX / 2, MAX / 2 + 1, MAX - 50, MAX - 1, MAX)             \
    EACH (T, hi, MAX, MAX - 1, MAX - 47, MAX / 2 + 90, MAX / 16)                                             \
      EACH (T, n, 0, 1, 63, 250) {                                                                           \
        SLOW_IF((uint64_t)(hi | d) >> 61 != 0, lt_##name(out, hi - n, hi, d)), flush();                      \
        SLOW_IF((uint64_t)(hi | d) >> 61 != 0, last_##name(out, hi - n, hi, d)), flush();                    \
        SLOW_IF((uint64_t)hi >> 61 != 0, const_##name(out, hi - n, hi)), flush();                            \
      }                                                                                                      \
  report(#name, 0);
KERNELS(i32, int32_t)
KERNELS(u32, uint32_t)
KERNELS(i64, int64_t)
KERNELS(u64, uint64_t)
int main(void) {
  SWEEP(i32, int32_t, INT32_MAX)
  SWEEP(u32, uint32_t, UINT32_MAX)
  SWEEP(i64, int64_t, INT64_MAX)
  SWEEP(u64, uint64_t, UINT64_MAX)
  return 0;
}
