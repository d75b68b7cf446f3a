// Arrays touch inaccessible pages: table[q] one past either end, the rest of a partial group,
// a load under a false condition and a write-back to read-only memory all fault.
#define _DEFAULT_SOURCE
// rewrites: 4
#include "harness.h"
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t page;
static unsigned *fenced(int protection) {
  char *p = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (p == MAP_FAILED || mprotect(p + page, page, PROT_READ | PROT_WRITE)) abort();
  unsigned *a = (unsigned *)(p + page);
  for (size_t i = 0; i < page / 4; i++) a[i] = i * 2654435761u;
  if (mprotect(a, page, protection)) abort();
  return a;
}

NOIPA void up(unsigned *restrict o, const unsigned *x, const unsigned *by_q, const unsigned *by_r, int n,
              int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = x[i] + by_q[i / d] * by_r[i % d];
}

NOIPA void down(unsigned *restrict o, const unsigned *by_q, int n, int d) {
#pragma loopsplit
  for (int i = n - 1; i >= 0; i--) o[i] += by_q[i / d];
}

NOIPA void partial(unsigned *restrict o, const unsigned *by_q, int n, int d, int valid) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = i < valid ? by_q[i / d] : 1;
}

NOIPA void rare_store(unsigned *restrict sums, const unsigned *x, int n, int d, unsigned key) {
#pragma loopsplit
  for (int i = 0; i < n; i++)
    if (x[i] == key) sums[i / d] += i;
}

NOIPA int search(const unsigned *x, int n, int d, unsigned key) {
#pragma loopsplit
  for (int i = 0; i < n; i++)
    if (x[i] == key) return i / d * 1000 + i % d;
  return -1;
}

NOIPA void late_start(unsigned *restrict o, const unsigned *x, int lo, int hi, int d) {
#pragma loopsplit
  for (int i = lo; i < hi; i++) o[i - lo] = x[i - lo] + i % d;
}

int main(void) {
  page = sysconf(_SC_PAGESIZE);
  unsigned *ro = fenced(PROT_READ), *rw = fenced(PROT_READ | PROT_WRITE);
  unsigned *ro_end = ro + page / 4, *rw_end = rw + page / 4;
  EACH (int, d, 1, 2, 3, 8, 17, 32, 64, 1000) {
    for (int n = 0; n < 140; n++) {
      int groups = (n + d - 1) / d;
      up(rw_end - n, ro_end - n, ro_end - groups, ro_end - (n < d ? n : d), n, d);
      down(rw_end - n, ro_end - groups, n, d), down(rw, ro, n, d);
      for (int i = 0; i < n; i++) put(rw_end[-1 - i]), put(rw[i]);
      partial(out, ro_end - groups, 250, d, n), flush();
      rare_store(ro, ro_end - n, n, d, 1);
      if (n) put(search(ro_end - n, INT_MAX, d, ro_end[-1]));
      late_start(rw, ro, 5, 5 + n, d);
    }
    up(NULL, NULL, NULL, NULL, 0, d);
    report("d", d);
  }
  return 0;
}
