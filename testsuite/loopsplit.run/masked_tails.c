// A masked tail reads no further than the source, also for repeated or skipped elements.
// rewrites: 4
// needs-x86: yes
#define _DEFAULT_SOURCE
#include "harness.h"
#include <sys/mman.h>
#include <unistd.h>

/* From GCC 16 on, this tuning masks tails unasked. */
#if __GNUC__ >= 14
#define TUNING "tune=znver4,"
#else
#define TUNING ""
#endif
#define WIDE __attribute__((target(TUNING "avx512f,avx512vl,avx512bw,avx512dq,prefer-vector-width=512")))

WIDE NOIPA void scale(unsigned *restrict y, const unsigned *restrict a, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] += a[i / d];
}

WIDE NOIPA void repeat(unsigned short *restrict y, const unsigned short *restrict a, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = a[i / d];
}

WIDE NOIPA unsigned two_totals(const unsigned *a, const unsigned *w, int n, int d) {
  unsigned first = 0;
  unsigned second = 0;
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    first += a[i] * w[i / d];
    second += a[i] * w[i / d + 1];
  }
  return first ^ second;
}

WIDE NOIPA void skipping(unsigned *restrict y, const unsigned *restrict a, const unsigned *restrict b,
                         long n) {
#pragma loopsplit
  for (long i = 0; i < n; i++) y[i] = a[3 * i + 1] * a[i % 3] * b[i];
}

int main(void) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char *area = mmap(NULL, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (area == MAP_FAILED || mprotect(area, page, PROT_READ | PROT_WRITE)) abort();
  unsigned *end = (unsigned *)(area + page);
  for (int i = 1; i <= 512; i++) end[-i] = i * 40503U;
  int longest = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") ? 256 : 0;
  EACH (int, d, 1, 2, 3, 4, 8, 100) {
    for (int n = 1; n <= longest; n++) {
      unsigned short halves[256];
      int groups = (n + d - 1) / d;
      scale(out, end - groups, n, d), flush();
      repeat(halves, (unsigned short *)end - groups, n, d), put(halves[n - 1]);
      put(two_totals(end - n, end - 512, n, d));
    }
    report("d", d);
  }
  for (int n = 3; n <= longest / 2; n++) skipping(out, end - (3 * n - 1), end - n, n), flush();
  report("skipping", 3);
}
