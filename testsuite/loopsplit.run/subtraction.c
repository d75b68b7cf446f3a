// Remainders that are taken by subtracting, with dividends in their window, at its ends and far from it.
// rewrites: 8
// remarks: 8 replaced .* with a subtraction
#include "harness.h"

enum { N = 600 };

#define KERNELS(T, U)                                                                                        \
  NOIPA void probe_##T(T *o, T at, T step, T d) {                                                            \
    _Pragma("loopsplit require") for (; *o != 77; o++) *o = at = (T)((U)at + (U)step) % d;                   \
  }                                                                                                          \
  NOIPA void own_divisor_##T(T *o, const T *x, const T *d, int n) {                                          \
    _Pragma("loopsplit require") for (int i = 0; i < n; i++) {                                               \
      T sum = (T)((U)x[i] + (U)d[i]);                                                                        \
      o[i] = sum % d[i];                                                                                     \
      put((uint64_t)(sum / d[i]));                                                                           \
    }                                                                                                        \
  }                                                                                                          \
  NOIPA void running_##T(T *o, const T *x, T d, int n) {                                                     \
    T sum = 0;                                                                                               \
    _Pragma("loopsplit require") for (int i = 0; i < n; i++) o[i] = sum = (T)((U)sum + (U)x[i]) % d;         \
  }                                                                                                          \
  static void sweep_##T(T least, T most) {                                                                   \
    static T o[N + 1], x[N], ds[N];                                                                          \
    EACH (T, d, 1, 2, 7, 1000, most / 4, most / 2, most / 2 + 2, most - 1, (T)-3, least + 5)                 \
      EACH (T, near, 0, d / 2, d, (T)((U)d * 2), (T)((U)0 - (U)d), least, most) {                            \
        for (int i = 0; i < N; i++) x[i] = (T)((U)near + i % 5 - 2) * (i / 100 != 3), ds[i] = d, o[i] = 0;   \
        o[40] = 77, probe_##T(o, x[1], x[3], d);                                                             \
        for (int i = 0; i < 40; i++) put((uint64_t)o[i]);                                                    \
        own_divisor_##T(o, x, ds, N);                                                                        \
        for (int i = 0; i < N; i++) put((uint64_t)o[i]);                                                     \
        running_##T(o, x, d, N);                                                                             \
        for (int i = 0; i < N; i++) put((uint64_t)o[i]);                                                     \
      }                                                                                                      \
    report(#T, 0);                                                                                           \
  }
KERNELS(int32_t, uint32_t)
KERNELS(uint32_t, uint32_t)
KERNELS(int64_t, uint64_t)
KERNELS(uint64_t, uint64_t)

struct ring {
  int at, best, size;
  long lags[3];
};

NOIPA void tick(struct ring *r) { r->size += r->size < 9; }

NOIPA void cursor_beside_call(struct ring *r, int n) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) {
    r->at = (r->at + 1) % r->size;
    if (out[i] & 4) r->best = r->at;
    tick(r);
    put(r->at * 16 + r->best);
  }
}

NOIPA void taps(const struct ring *r, int count) {
#pragma loopsplit require
  for (int t = 0; t < count; t++) put((r->at + r->size - r->lags[t]) % r->size);
}

static inline int wrap(int v, int m) { return v >= 0 ? v % m : v % m ? m + v % m : 0; }

NOIPA void displace(const signed char *by, const int *sizes, int rows) {
  for (int y = 0; y < rows; y++) {
    int w = sizes[y];
#pragma loopsplit require
    for (int x = 0; x < w; x++) put(wrap(x + by[x], w));
  }
}

NOIPA void wide_sum(uint64_t *o, const uint64_t *x, uint64_t m, int n) {
  uint64_t sum = 0;
#pragma loopsplit require
  for (int i = 0; i < n; i++) o[i] = sum = ((unsigned __int128)sum + x[i]) % m;
}

int main(void) {
  sweep_int32_t(INT32_MIN, INT32_MAX), sweep_uint32_t(0, UINT32_MAX);
  sweep_int64_t(INT64_MIN, INT64_MAX), sweep_uint64_t(0, UINT64_MAX);
  flush();
  EACH (int, at, -20, -1, 0, 4, 100) {
    struct ring r = {at, 0, 5, {0, 9, -40}};
    taps(&r, 3), cursor_beside_call(&r, 50), taps(&r, 3);
  }
  report("ring", 0);
  displace((const signed char *)out, (int[]){1, 5, 130, 1000}, 4);
  report("displace", 0);
  uint64_t x[8] = {0, UINT64_MAX, UINT64_MAX - 59, UINT64_MAX - 60, 1, 5, UINT64_MAX / 2, UINT64_MAX}, o[8];
  EACH (uint64_t, m, 1, 3, UINT64_MAX / 2, UINT64_MAX - 58, UINT64_MAX) {
    wide_sum(o, x, m, 8);
    for (int i = 0; i < 8; i++) put(o[i]);
  }
  report("wide", 0);
}
