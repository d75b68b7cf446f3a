// In each loop a late pass of GCC's changes which products it fuses: it threads a jump, delays a store,
// passes a product on, cuts a wide vector, starts a chain in vain, distributes the loop, or unrolls one.
// rewrites: 12
// fused: left, since the plugin cannot foresee those passes
#include "harness.h"

#ifdef __x86_64__
#define SPARES_CHAINS __attribute__((target("tune=znver3")))
#else
#define SPARES_CHAINS
#endif

#define KERNEL(name, T, count, ...)                                                                          \
  NOIPA float name(T *restrict y, T *restrict v, const T *restrict x, const T *restrict m, float a, int n,   \
                   int d) {                                                                                  \
    float total = a;                                                                                         \
    _Pragma("loopsplit") for (int i = 0; i < (count); i++) { __VA_ARGS__; }                                  \
    return total + (float)(n + (v != y));                                                                    \
  }

typedef float Wide __attribute__((vector_size(64)));

KERNEL(threaded, float, 64, y[i] += i > 3 ? x[i] * m[i / d] : a)
KERNEL(delayed, float, n, y[i] = m[i / d]; float p = x[i] * x[i + 3]; v[i] = p + a; v[i + 1] = p - 3)
KERNEL(passed_on, float, n, v[i] = m[i / d]; y[i] = x[i] * m[i] + x[i + 1] * m[i + 1])
KERNEL(peeled, float, n, y[i] = x[i] * m[i / d]; for (int j = 0; j < (d & 1) + 1; j++) y[i] += x[j])
KERNEL(skipped, float, n, y[i] = x[i] * m[i / d]; for (int j = 0; j < n % 2 + 1; j++) y[i] += x[j];
       if (n % 2) y[i] = a)
KERNEL(overwritten, float, n, y[i] = x[i] * m[i / d]; if (a > 0) y[i] += v[i])
KERNEL(outer, float, n, y[i] = x[i] * m[i / d] + (i > d ? (float)(i / d) : a);
       for (int j = 0; j < d; j++) v[i] += x[j])
KERNEL(unswitched, float, n, y[i] = a * (n > d ? a : x[i]) - m[i / d])
KERNEL(wide, Wide, n / 16, y[i] += x[i] * m[i / d])
SPARES_CHAINS KERNEL(false_start, float, n, float t = x[i] * m[i / d]; y[i] = t * t - (t + a)) SPARES_CHAINS
    KERNEL(distributed, float, n, v[i] = y[i] * m[i / d] + a; total += a * x[i])

        NOIPA void handed_on(float *restrict y, const float *x, const float *m) {
  float t[12];
  for (int j = 0; j < 12; j++) t[j] = x[j] * m[j];
#pragma loopsplit inline(t)
  for (int j = 0; j < 12; j++) y[j] = t[j] + y[j];
}

int main(void) {
  enum { N = 500, ROOM = 512 };
  static _Alignas(Wide) float arrays[4][ROOM];
  for (int i = 0; i < 4 * ROOM; i++) arrays[i / ROOM][i % ROOM] = (float)(i * i % 23) / 7 - 1.63F;
  wide((Wide *)arrays[0], (Wide *)arrays[1], (Wide *)arrays[2], (Wide *)arrays[3], 0, N, 19);
  handed_on(arrays[0] + 64, arrays[2], arrays[3]);
  EACH (__typeof__(&threaded), kernel, threaded, peeled, skipped, outer, unswitched, overwritten, delayed,
        passed_on, false_start, distributed) {
    printf("%a ", kernel(arrays[0], arrays[1], arrays[2], arrays[3], 0.3F, N, 19));
    for (int i = 0; i < 2 * ROOM; i++) put((int64_t)(arrays[i / ROOM][i % ROOM] * 0x1p40F));
    report("kernel", 0);
  }
}
