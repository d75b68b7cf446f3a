// The divisor is zero, but the division never executes: the loop is empty, the division is
// under a condition, or an exit or a call that does not return comes first.
// rewrites: 7
// falls-back: an inner loop is empty
// falls-back: the divisor is not positive
#include "harness.h"
#include <stdlib.h>

NOIPA void empty(unsigned *o, int lo, int hi, int d) {
#pragma loopsplit
  for (int i = lo; i < hi; i++) o[i - lo] = i / d * 100 + i % d;
}

NOIPA void tested(unsigned *o, int lo, int hi, int d) {
#pragma loopsplit
  for (int i = lo; i < hi; i++) o[i - lo] = d ? i / d * 100 + i % d : i;
}

NOIPA void masked(unsigned *o, const char *on, unsigned lo, unsigned hi, unsigned d) {
#pragma loopsplit
  for (unsigned i = lo; i < hi; i++) o[i] = on[i] ? i / d * 100 + i % d : i;
}

NOIPA void exit_first(unsigned *o, int lo, int hi, int d, int stop) {
#pragma loopsplit
  for (int i = lo; i < hi; i++) {
    o[i] = 9;
    if (i == stop) break;
    o[i] = i / d;
  }
}

NOIPA void second(unsigned *o, int hi, int w, int h, int use) {
#pragma loopsplit
  for (int i = 0; i < hi; i++) {
    o[i] = i % w;
    if (use) o[i] += i / w % h * 100;
  }
}

NOIPA void derived(unsigned *o, int hi, int a, int b, const int *p) {
#pragma loopsplit
  for (int i = 0; i < hi; i++) o[i] = (b ? i / (a / b) : 1) + (p ? i % *p : 2);
}

NOIPA void inner_empty(unsigned *o, int n, int d) {
#pragma loopsplit
  for (int i = 1; i < n; i++) {
    o[i] = 1;
    for (int j = 0; j < d; j++) o[i] += i / d + j;
  }
}

NOIPA void quit_if_zero(int d) {
  if (d == 0) flush(), report("exit", 0), exit(0);
}

NOIPA void call_first(unsigned *o, int lo, int hi, int d) {
#pragma loopsplit
  for (int i = lo; i < hi; i++) {
    o[i] = 5;
    quit_if_zero(d);
    o[i] = i / d;
  }
}

int main(void) {
  static char on[256];
  EACH (int, d, 40, 3, 0) {
    for (int i = 0; i < 256; i++) on[i] = d && i % 3;
    EACH (int, lo, 0, 1, 50)
      EACH (int, hi, 0, 1, 50, 250) {
        if (d || hi <= lo) empty(out, lo, hi, d), flush();
        SLOW_IF(d == 0, tested(out, lo, hi, d)), flush();
        SLOW_IF(d == 0, masked(out, on, lo, hi, d)), flush();
        SLOW_IF(d == 0, exit_first(out, lo, hi, d, d ? 77 : lo)), flush();
        SLOW_IF(d == 0, second(out, hi, 20, d, d)), flush();
        SLOW_IF(d == 0, derived(out, hi, 99, d, d ? &d : NULL)), flush();
        SLOW_IF(d == 0, inner_empty(out, hi, d)), flush();
      }
    report("d", d);
    SLOW_IF(d == 0, call_first(out, 3, 200, d)), flush();
  }
  return 0;
}
