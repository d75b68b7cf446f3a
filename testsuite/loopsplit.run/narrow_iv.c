// 8- and 16-bit counters wrap, possibly more than once, while the division is done in int by
// a divisor that need not fit the counter's type.
// rewrites: 2
// falls-back: the divisor is -1
// falls-back: the divisor is not positive
#include "harness.h"

#define KERNELS(T)                                                                                           \
  NOIPA void ne_##T(unsigned *o, T lo, T hi, int d) {                                                        \
    _Pragma("loopsplit") for (T i = lo; i != hi; i++) *o++ = i / d * 1000u + i % d;                          \
  }                                                                                                          \
  NOIPA void side_##T(unsigned *o, T c, int n, int step, int d) {                                            \
    _Pragma("loopsplit") for (int i = 0; i < n; i++, c += step) o[i] = c / d * 1000u + c % d;                \
  }                                                                                                          \
  NOIPA void promoted_##T(unsigned *o, T lo, T hi, T k, T d) {                                               \
    _Pragma("loopsplit") for (T i = lo; i < hi; i++) *o++ = (i + k) / d * 1000u + (i + k) % d;               \
  }
#define SWEEP(T, MAX)                                                                                        \
  EACH (int, d, 1, -1, 3, 16, 37, -37, 128, 255, 256, 259, 32768, 65539)                                     \
    EACH (int, back, 0, 1, 50, 127, 200)                                                                     \
      EACH (int, n, 0, 1, 100, 255) {                                                                        \
        SLOW_IF(d == -1 || n < 8, ne_##T(out, MAX - back, MAX - back + n, d)), flush();                      \
        EACH (int, step, 1, -1, 3, 128, 255)                                                                 \
          SLOW_IF(d == -1 || n < 8, side_##T(out, MAX - back, n, step, d)), flush();                         \
        if ((T)d) SLOW_IF((T)d < 0, promoted_##T(out, MAX - back, MAX, n, d)), flush();                      \
      }                                                                                                      \
  report(#T, 0);
KERNELS(uint8_t)
KERNELS(int8_t)
KERNELS(uint16_t)
KERNELS(int16_t)
NOIPA void bit_field(unsigned *o, int n, int d) {
  struct {
    unsigned v : 6;
  } c = {9};
#pragma loopsplit
  for (int i = 0; i < n; i++, c.v++) o[i] = c.v / d * 100 + c.v % d;
}

int main(void) {
  SWEEP(uint8_t, UINT8_MAX)
  SWEEP(int8_t, INT8_MAX)
  SWEEP(uint16_t, UINT16_MAX)
  SWEEP(int16_t, INT16_MAX)
  for (int d = 1; d < 70; d++) bit_field(out, 250, d), flush();
  report("bit field", 0);
  return 0;
}
