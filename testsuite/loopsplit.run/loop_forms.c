// Loops other than the canonical for: do-while runs once on an empty range, the counter moves
// before, after or between its uses, or it is a pointer.
// rewrites: 6
#include "harness.h"

NOIPA void do_while(unsigned *o, int i, int hi, int d) {
#pragma loopsplit
  do *o++ = i / d * 1000u + i % d;
  while (++i < hi);
}

NOIPA void post_decrement(unsigned *o, size_t n, size_t d) {
#pragma loopsplit
  while (n--) o[n] = n / d * 1000 + n % d;
}

NOIPA void between(unsigned *o, int i, int hi, int d) {
#pragma loopsplit
  while (i < hi) {
    int q = i / d;
    i++;
    *o++ = q * 1000u + i % d;
  }
}

NOIPA void pointer(unsigned *p, unsigned *end, const unsigned *origin, ptrdiff_t d) {
#pragma loopsplit
  while (p != end) *p = (p - origin) / d * 1000 + (p - origin) % d, p++;
}

NOIPA void in_condition(unsigned *o, int lo, int q, int d) {
#pragma loopsplit
  for (int i = lo; i / d < q; i++) *o++ = i % d;
}

NOIPA void converging(unsigned *o, int lo, int hi, int d) {
#pragma loopsplit
  for (int i = lo, j = hi; i <= j; i++, j--) *o++ = i / d * 1000u + j % d;
}

NOIPA void lagging(unsigned *o, int lo, int hi, int d) {
#pragma loopsplit
  for (int i = lo, prev = 777; i < hi; prev = i++) *o++ = prev / d * 1000u + prev % d;
}

NOIPA void no_loop(unsigned *o, int i, int d) {
#pragma loopsplit
  do *o = i / d;
  while (0);
#pragma loopsplit
  for (; 0; i++) *o = i % d;
}

int main(void) {
  EACH (int, d, 1, 2, 7, 32, 50) {
    EACH (int, lo, -100, -50, -1, 0, 49)
      EACH (int, n, -5, 0, 1, 2, 50, 199) {
        do_while(out, lo, lo + n, d), flush();
        between(out, lo, lo + n, d), flush();
        converging(out, lo, lo + n, d), flush();
        lagging(out, lo, lo + n, d), flush();
        in_condition(out, lo, n % 4, d), flush();
        no_loop(out, lo, d), flush();
        if (n >= 0) post_decrement(out, n, d), flush(), pointer(out, out + n, out + (lo + 100), d), flush();
      }
    report("d", d);
  }
  return 0;
}
