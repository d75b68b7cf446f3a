/* Times short calls of a loop for each strategy. Prints `<name> <divisor> <trips> <checksum> <ns>` for 1 to
 * 64 trips. */
#include "kernels/harness.h"

#include <string.h>

enum { MOST_TRIPS = 64, BATCH_TRIPS = 2048, BATCHES = 12, ELEMENTS = 4096 };

#define LOOP(name, ...)                                                                                      \
  __attribute__((noipa)) void name(float *y, const float *x, const float *t, int n, int d) {                 \
    (void)t, (void)x, (void)d;                                                                               \
    __VA_ARGS__                                                                                              \
  }
#define FOR(i, n) _Pragma("loopsplit") for (int i = 0; i < (n); i++)

LOOP(split, FOR(i, n) y[i] = x[i] * t[i / d];)
LOOP(split_ring, FOR(i, n) y[i] = x[i] + t[(i + 3) % d];)
LOOP(split_chain, FOR(i, n) y[i] = x[i] + t[i / d % (d + 2)];)
LOOP(split_sums, FOR(i, n)((int *)y)[i / d] += ((const int *)x)[i];)
LOOP(split_comb, FOR(i, n) y[i % d] = x[i] + 0.5f * y[i % d];)
LOOP(split_two_rows, FOR(r, n / 100 + 2) for (int i = 0; i < n; i++) y[r * n + i] = x[r * n + i] * t[i / d];)
LOOP(split_rows_of_two,
     FOR(r, n) for (int i = 0; i < n / 100 + 2; i++) y[r * 8 + i] = x[r * 8 + i] * t[(r + i) / d];)
LOOP(split_constant, FOR(i, n) y[i] = x[i] * t[i / 3];)
LOOP(split_shift, FOR(i, n) y[i] = x[i] * t[i >> (d & 7)];)
LOOP(split_mask, int mask = (1 << (d & 7)) - 1; FOR(i, n) y[i] = t[(i + 3) & mask];)
LOOP(cut, FOR(i, n) y[i] = x[(i + 1) % n] - x[i];)
LOOP(count, FOR(i, n) y[i] = x[i * (d + 3) / d];)
LOOP(count_outer, FOR(r, n) for (int i = 0; i < d; i++) y[r * 8 + i] = x[r / d * 8 + r % d + i];)
LOOP(reciprocal, FOR(i, n)((unsigned *)y)[i] = ((const unsigned *)x)[i] % (unsigned)d;)
LOOP(reciprocal_signed, FOR(i, n)((int *)y)[i] = ((const int *)x)[i] / d;)
LOOP(reciprocal_64, FOR(i, n)((uint64_t *)y)[i] = ((const uint64_t *)x)[i] / (uint64_t)d;)
LOOP(
    early_exit, FOR(i, ELEMENTS) {
      y[i] = t[((const unsigned *)x)[i] % (unsigned)d];
      if (x[i] == x[n - 1]) break;
    })

#define CASE(name, ...)                                                                                      \
  {                                                                                                          \
#name, name, { __VA_ARGS__ }                                                                             \
  }
static const struct {
  const char *name;
  void (*run)(float *, const float *, const float *, int, int);
  int divisors[6];
} cases[] = {CASE(split, 1, 2, 5, 9, 30),
             CASE(split_ring, 1, 3, 5, 30),
             CASE(split_chain, 1, 2, 7),
             CASE(split_sums, 1, 5, 16),
             CASE(split_comb, 2, 5, 13),
             CASE(split_two_rows, 2, 7),
             CASE(split_rows_of_two, 3),
             CASE(split_constant, 3),
             CASE(split_shift, 1, 3),
             CASE(split_mask, 2, 4),
             CASE(cut, 1),
             CASE(count, 7),
             CASE(count_outer, 3),
             CASE(reciprocal, 1009),
             CASE(reciprocal_signed, 7),
             CASE(reciprocal_64, 1009),
             CASE(early_exit, 1009)};

int main(int argc, char **argv) {
  float *x = random_floats(ELEMENTS), *t = random_floats(ELEMENTS), *y = random_floats(ELEMENTS + 512) + 512;
  for (int i = 0; i < ELEMENTS; i++) x[i] = (float)(i + 1);
  for (size_t c = 0; c < sizeof cases / sizeof *cases; c++)
    for (const int *d = cases[c].divisors; *d && (argc < 2 || !strcmp(argv[1], cases[c].name)); d++)
      for (int n = 1; n <= MOST_TRIPS; n++) {
        memset(y, 0, ELEMENTS * sizeof *y);
        int64_t best = INT64_MAX;
        int calls = BATCH_TRIPS / n;
        for (int batch = 0; batch < BATCHES; batch++) {
          int64_t start = now_ns();
          for (int call = 0; call < calls; call++) cases[c].run(y, x, t, n, *d);
          int64_t took = now_ns() - start;
          if (took < best) best = took;
        }
        printf("%s %d %d %016llx %lld\n", cases[c].name, *d, n,
               (unsigned long long)checksum(y, 1024 * sizeof *y), (long long)best);
      }
}
