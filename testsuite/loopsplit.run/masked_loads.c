// A load under a test of the index reads only its own lanes, also where AVX-512 makes the mask a constant.
// rewrites: 2
#define _DEFAULT_SOURCE
#include "harness.h"
#include <sys/mman.h>
#include <unistd.h>

#ifdef __x86_64__
#define WIDE __attribute__((target("avx512f,avx512vl,avx512bw,avx512dq")))
#define CAN_RUN __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")
#else
#define WIDE
#define CAN_RUN 1
#endif

WIDE NOIPA void leaders(unsigned *restrict o, const unsigned *a, long n, long e) {
#pragma loopsplit
  for (long i = 0; i < n; i++) {
    o[i] = a[i % 16 / e];
    if (i % 16 == 0) o[i] = a[i / e];
  }
}

WIDE NOIPA void all_but_last(unsigned short *restrict y, const unsigned short *restrict x,
                             const unsigned *restrict w) {
#pragma loopsplit
  for (int i = 0; i < 32; i++) {
    unsigned short v = w[i / 8];
    if (i % 8 != 7) v = x[i];
    y[2 * i] = v;
  }
}

int main(void) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char *area = mmap(NULL, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (area == MAP_FAILED || mprotect(area, page, PROT_READ | PROT_WRITE)) abort();
  unsigned *end = (unsigned *)(area + page);
  for (int i = 1; i <= 256; i++) end[-i] = i;
  unsigned short halves[64] = {0};
  if (CAN_RUN) all_but_last(halves, (unsigned short *)end - 31, out);
  printf("%d %d\n", halves[60], halves[62]);
  EACH (long, e, 1, 2, 3, 4, 8) {
    for (long n = 17; n <= 200 && CAN_RUN; n++)
      leaders(out, end - ((n - 1) / 16 * 16 / e + 1), n, e), flush();
    report("e", e);
  }
}
