// Division by each element's own divisor in floating point. It is exact in every rounding mode, leaves the
// flags as they were, and has the traps of the source and no others.
// rewrites: 10
// remarks: 10 replaced .* with an exact division in floating point
// needs-x86: yes
#define _GNU_SOURCE
#include "harness.h"
#include <fenv.h>
#include <setjmp.h>
#include <signal.h>

enum { N = 1024 };

#define KERNEL(T)                                                                                            \
  NOIPA void divide_##T(T *q, T *restrict r, const T *x, const T *restrict d, int n) {                       \
    _Pragma("loopsplit") for (int i = 0; i < n; i++) r[i] = x[i] % d[i], q[i] = x[i] / d[i];                 \
  }                                                                                                          \
  /* Dividends beside multiples of the divisor, from the top of the range down. */                           \
  static void sweep_##T(T least, T most, T first, int rounds) {                                              \
    static T x[N], d[N], r[N];                                                                               \
    for (int round = 0; round < rounds; round++) {                                                           \
      for (int i = 0; i < N; i++) {                                                                          \
        T by = sizeof(T) == 1 ? (T)(round * 4 + i / 256)                                                     \
                              : (T)((uint64_t)first / (round * round * 977 + 1) + i / 16);                   \
        d[i] = by == 0 || by == (T)-1 ? 3 : least && i & 8 && by != least && by != 1 ? -by : by;             \
        T multiple = (i & 4 ? most : least + 1) / d[i] * d[i];                                               \
        x[i] = sizeof(T) == 1 ? (T)i : (T)((uint64_t)multiple + i % 3 - 1);                                  \
      }                                                                                                      \
      divide_##T(x, r, x, d, N);                                                                             \
      for (int i = 0; i < N; i++) put((uint64_t)x[i]), put((uint64_t)r[i]);                                  \
    }                                                                                                        \
  }
KERNEL(uint8_t)
KERNEL(int8_t)
KERNEL(int16_t)
KERNEL(int32_t)
KERNEL(uint32_t)
KERNEL(int64_t)

NOIPA void or_zero(int *restrict q, const int *x, const int *d, int n) {
#pragma loopsplit
  for (int i = 0; i < n; i++) q[i] = d[i] ? x[i] / d[i] : 0;
}

NOIPA int last_quotient(const int *x, const int *d, int n) {
  int last = 0;
#pragma loopsplit
  for (int i = 0; i < n; i++) last = x[i] / d[i], out[i] = x[i];
  return last;
}

/* The inner loop's last value is unset until a strip has passed its scan. */
NOIPA long sum_of_last(long *restrict q, const long *x, const long *d, int n) {
  long last = 0;
  long total = 0;
#pragma loopsplit
  for (int j = 0; j < 9; j++) {
    for (int i = 0; i < n; i++) last = q[i] = x[i] / d[i];
    total += last;
  }
  return total;
}

NOIPA void beside_floats(float *restrict y, const int *x, const int *d, float scale, int n) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = (float)(x[i] / d[i]) * scale;
}

/* With SSE2, GCC spills vectors of two floats and reloads four. */
__attribute__((noipa, target("arch=x86-64"))) void short_lanes(int *restrict y, const int16_t *a,
                                                               const uint16_t *b, const int8_t *c, int n) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = a[i] / (b[i] + c[i]);
}

NOIPA void litter_stack(void) {
  volatile float litter[200];
  for (int i = 0; i < 200; i++) litter[i] = 1e30F;
  (void)litter[0];
}

static sigjmp_buf trapped;
static void leave(int signal) { siglongjmp(trapped, signal); }

static void report_flags(const char *name) {
  put((unsigned)fetestexcept(FE_ALL_EXCEPT)), report(name, fegetround());
}

static int x[256], d[256], q[256], r[256];
static float y[256];

static void fill(void) {
  for (int i = 0; i < 256; i++) x[i] = i * 1000 - 99999, d[i] = i % 7 + 3, q[i] = 5;
}

/* All before the trap is stored, and nothing after it. */
static void trap_at(int place, int dividend, int divisor) {
  fill();
  x[place] = dividend, d[place] = divisor;
  int signal = sigsetjmp(trapped, 1);
  if (!signal) divide_int32_t(q, r, x, d, 256);
  for (int i = 0; i < 256; i++) put((unsigned)q[i]);
  report("trap", signal);
}

int main(void) {
  EACH (int, mode, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO) {
    fesetround(mode), feclearexcept(FE_ALL_EXCEPT);
    sweep_uint8_t(0, UINT8_MAX, 0, 64), sweep_int8_t(INT8_MIN, INT8_MAX, 0, 64);
    sweep_int16_t(INT16_MIN, INT16_MAX, INT16_MAX - 64, 8),
        sweep_int32_t(INT32_MIN, INT32_MAX, INT32_MAX - 64, 50);
    sweep_uint32_t(0, UINT32_MAX, UINT32_MAX - 64, 50), sweep_int64_t(INT32_MIN, INT32_MAX, 1 << 30, 9);
    sweep_int64_t(INT64_MIN, INT64_MAX, INT64_MAX - 64, 9);
    report_flags("exact");
  }
  fesetround(FE_TONEAREST);
  fill();
  put((unsigned)last_quotient(x, d, 256)), report_flags("last");
  EACH (long, first, 9, LONG_MAX) {
    long wide[3][20];
    for (int i = 0; i < 20; i++) wide[1][i] = i ? x[i] : first, wide[2][i] = d[i];
    put((uint64_t)sum_of_last(wide[0], wide[1], wide[2], 20)), report_flags("rows");
  }
  EACH (float, scale, 1, 0.1F, 1)
    beside_floats(y, x, d, scale, 256), put((uint64_t)(int)y[200]), report_flags("own");
  static int16_t a[40] = {1285};
  static uint16_t b[40];
  for (int i = 0; i < 40; i++) b[i] = 3;
  litter_stack(), short_lanes(q, a, b, (int8_t[40]){7}, 40), put((unsigned)q[0]), report_flags("spare lanes");
  EACH (int, traps, 0, FE_INEXACT, FE_DIVBYZERO | FE_INVALID) {
    feclearexcept(FE_ALL_EXCEPT), feenableexcept(traps);
    for (int i = 0; i < 256; i += 5) d[i] = 0, x[i] = i & 1 ? INT_MIN : 0;
    or_zero(q, x, d, 256);
    for (int i = 0; i < 256; i++) put((unsigned)q[i]);
    fedisableexcept(FE_ALL_EXCEPT), report_flags("enabled");
  }
  signal(SIGFPE, leave);
  trap_at(0, 1, 0), trap_at(77, 0, 0), trap_at(255, INT_MIN, -1), trap_at(100, INT_MAX, -1);
}
