// A reciprocal is used only for the divisor that it was made for, however often that changes.
// rewrites: 5
// remarks: 5 replaced .* with a reciprocal for as long as the divisor stays
// remarks: 4 replaced .* with a table of reciprocals
#include "harness.h"

enum { N = 300 };
static int calls, every;

#define KERNELS(T)                                                                                           \
  static T divisor_##T, others_##T[N];                                                                       \
  NOIPA void meddle_##T(void) {                                                                              \
    if (++calls % every == 0) divisor_##T = others_##T[calls % N];                                           \
  }                                                                                                          \
  NOIPA void beside_call_##T(const T *x, int n) {                                                            \
    _Pragma("loopsplit require") for (int i = 0; i < n; i++) {                                               \
      T q = x[i] / divisor_##T, r = x[i] % divisor_##T;                                                      \
      meddle_##T();                                                                                          \
      put((uint64_t)q), put((uint64_t)r);                                                                    \
    }                                                                                                        \
  }                                                                                                          \
  NOIPA void by_rows_##T(const T *x, T *moduli, int rows, int n) {                                           \
    _Pragma("loopsplit require") for (int row = 0; row < rows; row++) {                                      \
      for (int i = 0; i < n; i++) put((uint64_t)(x[row] % moduli[i]));                                       \
      moduli[row % n] = moduli[(row + 7) % n];                                                               \
    }                                                                                                        \
  }                                                                                                          \
  static void sweep_##T(T least, T most) {                                                                   \
    static T x[N];                                                                                           \
    const T edges[] = {1,        2,    3,     641,      65537, most / 3, most / 2, most / 2 + 1,             \
                       most - 1, most, (T)-2, least + 1};                                                    \
    for (int i = 0; i < N; i++) others_##T[i] = edges[i % 12];                                               \
    EACH (int, period, 1, 40, 100000)                                                                        \
      for (int k = 0; k < 12; k++) {                                                                         \
        T d = divisor_##T = edges[k];                                                                        \
        for (int i = 0; i < N; i++) {                                                                        \
          T multiple = (i & 1 ? most : least + 2) / (i / 6 + 1) / d * d;                                     \
          x[i] = i < 2 ? (i ? most : least) : (T)((uint64_t)multiple + i / 2 % 3 - 1);                       \
        }                                                                                                    \
        every = period, beside_call_##T(x, N);                                                               \
        by_rows_##T(x, others_##T, k *k, period == 1 ? N : 13);                                              \
      }                                                                                                      \
    report(#T, 0);                                                                                           \
  }
KERNELS(int32_t)
KERNELS(uint32_t)
KERNELS(int64_t)
KERNELS(uint64_t)

/* The divisor is zero in the iterations that do not divide. */
NOIPA void skips_zero(unsigned *buckets, const unsigned *x, int n) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) {
    if (*buckets) put(x[i] % *buckets);
    meddle_uint32_t();
    if (x[i] % 64 == 0) *buckets = x[i] >> 6 & 7;
  }
}

int main(void) {
  sweep_int32_t(INT32_MIN, INT32_MAX), sweep_uint32_t(0, UINT32_MAX);
  sweep_int64_t(INT64_MIN, INT64_MAX), sweep_uint64_t(0, UINT64_MAX);
  flush();
  skips_zero(&(unsigned){0}, out, 256);
  report("zero", 0);
}
