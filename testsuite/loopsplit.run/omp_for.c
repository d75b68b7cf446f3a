// flags: -fopenmp
// Threads get chunks that start in mid-group; the schedule, reduction, lastprivate and ordered clauses refer
// to the original iterations.
// rewrites: 4
// falls-back: the divisor is not positive
#include "harness.h"
#include <omp.h>

NOIPA void static_owner(unsigned *o, int lo, int hi, int d) {
#pragma loopsplit
#pragma omp parallel for schedule(static, 37) num_threads(3)
  for (int i = lo; i < hi; i++)
    o[i - lo] = i / d * 1000u + i % d * 4u + (omp_get_thread_num() == (i - lo) / 37 % omp_get_num_threads());
}

NOIPA void dynamic(unsigned *o, int lo, int hi, int d) {
  unsigned s = 0;
  int q = 0, r = 0, i;
#pragma loopsplit
#pragma omp parallel for schedule(monotonic : dynamic, 19) num_threads(3) reduction(+ : s) lastprivate(i, q, r)
  for (i = lo; i < hi; i += 2) q = i / d, r = i % d, s += o[i - lo] * q + r;
  put(s);
  if (lo < hi) put(i), put(q), put(r);
}

NOIPA void orphan(unsigned *o, int lo, int hi, int d) {
#pragma loopsplit
#pragma omp for schedule(static)
  for (int i = hi - 1; i >= lo; i--) o[i - lo] += i / d * 1000u + i % d;
}

NOIPA void ordered(int lo, int hi, int d) {
#pragma loopsplit
#pragma omp parallel for ordered schedule(static, 64) num_threads(3)
  for (int i = lo; i < hi; i++) {
#pragma omp ordered
    put(i / d * 1000u + i % d);
  }
}

static void adopt(int lo, int hi, int d) {
#pragma omp parallel num_threads(3)
  orphan(out, lo, hi, d);
}

int main(void) {
  EACH (int, d, 1, 7, 32, -50) {
    EACH (int, lo, -100, 0, 5)
      EACH (int, n, 0, 2, 250) {
        SLOW_IF(d < 0, static_owner(out, lo, lo + n, d)), flush();
        SLOW_IF(d < 0, dynamic(out, lo, lo + n, d), adopt(lo, lo + n, d)), flush();
        // Stricter than the manual: a guard for the first partial group fails at 0, where there is none.
        SLOW_IF(d < 0 || lo <= 0, ordered(lo, lo + n, d));
      }
    report("d", d);
  }
  static_owner(out, 5, 5, 0), dynamic(out, 5, 5, 0), report("d", 0);
  return 0;
}
