// The trip counts, or the range of the reads, are known only under guards.
// rewrites: 4
// falls-back: the arrays may overlap
#include "harness.h"

NOIPA void repeated(unsigned *o, const unsigned *x, int n, int d) {
  unsigned t[128];
  for (int j = 0; j < n; j++) t[j] = x[j] * 2;
#pragma loopsplit require inline(t)
  for (int i = 0; i < n; i++) o[i] = t[i / d];
}

NOIPA void inclusive(unsigned *o, const unsigned *x, unsigned n, unsigned d) {
  unsigned t[128];
  for (unsigned j = 0; j <= n; j++) t[j] = x[j] * 2;
#pragma loopsplit require inline(t)
  for (unsigned i = 0; i < n; i++) o[i] = t[i + 1] - t[i % d];
}

NOIPA void wide(unsigned *o, const unsigned *x, size_t n) {
  unsigned t[128];
  for (size_t j = 0; j < n + 2; j++) t[j] = x[j] * 2;
#pragma loopsplit require inline(t)
  for (size_t i = 0; i < n; i++) o[i] = t[i + 2] - t[i];
}

NOIPA void stepped(unsigned *o, const unsigned *x, unsigned n, unsigned first) {
  unsigned t[128];
  for (unsigned j = 0; j < n; j++) t[j] = x[j] * 2;
#pragma loopsplit require inline(t)
  for (unsigned i = first; i < n; i += 2) o[i] = t[i - 1] - t[i];
}

int main(void) {
  flush();
  EACH (int, gap, 128, 0, 3) {
    EACH (int, n, 0, 1, 9, 100)
      EACH (int, d, 1, 3, 16) {
        SLOW_IF(n == 0 || gap < n, repeated(out + gap, out, n, d)), flush();
        SLOW_IF(gap <= n, inclusive(out + gap, out, n, d)), flush();
        SLOW_IF(n == 0 || gap < n + 2, wide(out + gap, out, n)), flush();
        SLOW_IF(gap < n, stepped(out + gap, out, n, d)), flush();
      }
    report("gap", gap);
  }
  return 0;
}
