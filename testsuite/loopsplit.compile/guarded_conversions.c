// A conversion under a condition keeps the SIMD that it has in a loop with no division.
// needs-avx2: yes
// simd-like: -DGROUP=0
#ifndef GROUP
#define GROUP (i / d)
#endif
#define CONVERT(name, type, statement)                                                                       \
  void name(type *restrict y, const float *restrict x, const float *restrict scale, int n, int d) {          \
    _Pragma("loopsplit") for (int i = 0; i < n; i++) {                                                       \
      float v = x[i] * scale[GROUP];                                                                         \
      statement;                                                                                             \
    }                                                                                                        \
  }

CONVERT(always, int, y[i] = (int)v)
CONVERT(below, int, y[i] = v < 2e9f ? (int)v : 0)
CONVERT(unless_above, int, y[i] = !(v > 2e9f) ? (int)v : 0)
CONVERT(small, int, y[i] = __builtin_fabsf(v) <= 2e9f ? (int)v : 0)
CONVERT(stored_if_small, int, if (v < 2e9f) y[i] = (int)v)
CONVERT(skipped_if_large, int, if (v >= 2e9f) continue; y[i] = (int)v)
CONVERT(saturated, signed char, y[i] = v > 127 ? 127 : v < -128 ? -128 : (signed char)v)
CONVERT(pixel, unsigned char, y[i] = v < 0 ? 0 : v > 255 ? 255 : (unsigned char)v)
CONVERT(clamped_first, int, v = v > 127 ? 127 : v; v = v < -128 ? -128 : v; y[i] = (int)v)
CONVERT(within, short, y[i] = v > -32768 && v < 32767 ? (short)v : 0)
CONVERT(outside, short, y[i] = v < -32768 || v > 32767 ? 0 : (short)v)
CONVERT(wide, int, y[i] = (double)v < 2.1e9 ? (int)(double)v : -1)
