// Floor, ceiling and Euclidean helpers agree for positive operands only; the look-alikes
// are not floor divisions at all.
// rewrites: 2
// falls-back: the divisor is not positive
#include "harness.h"

static inline int floord(int a, int b) { return a / b - (a % b != 0 && (a < 0) != (b < 0)); }
static inline int floord_pos(int a, int b) { return a < 0 ? -((-a + b - 1) / b) : a / b; }
static inline int floord_shift(int a, int b) { return (a < 0 ? a - b + 1 : a) / b; }
static inline int floord_not(int a, int b) { return a < 0 ? ~(~a / b) : a / b; }
static inline int ceild(int a, int b) { return (a + b - 1) / b; }
static inline int mod_twice(int a, int b) { return (a % b + b) % b; }
static inline int mod_fix(int a, int b) {
  int r = a % b;
  return r < 0 ? r + b : r;
}
static inline int almost_floor(int a, int b) { return a / b - (a < 0); }
static inline int almost_mod(int a, int b) {
  int r = a % b;
  return r <= 0 ? r + b : r;
}
static inline int floor_div(int a, int b) { return a / b; }
#define KERNEL(f)                                                                                            \
  NOIPA void use_##f(unsigned *o, int lo, int hi, int d) {                                                   \
    _Pragma("loopsplit") for (int i = lo; i < hi; i++) o[i - lo] = f(i, d);                                  \
  }
#define SWEEP(f)                                                                                             \
  EACH (int, d, 1, 2, 5, 16, 33, 1000, -1, -5, -33)                                                          \
    EACH (int, lo, -1001, -99, -66, -33, -32, -1, 0, 1)                                                      \
      EACH (int, n, 0, 1, 40, 200) SLOW_IF(d < 0, use_##f(out, lo, lo + n, d)), flush();                     \
  report(#f, 0);
#define ALL(X)                                                                                               \
  X(floord)                                                                                                  \
  X(floord_pos)                                                                                              \
  X(floord_shift) X(floord_not) X(ceild) X(mod_twice) X(mod_fix) X(almost_floor) X(almost_mod) X(floor_div)
ALL(KERNEL)
NOIPA void both(unsigned *o, int lo, int hi, int d) {
#pragma loopsplit
  for (int i = lo; i < hi; i++)
    o[i - lo] = floord(i, d) * 10000u + i / d * 100u + mod_fix(i, d) - 3 * (i % d);
}

NOIPA void edge(unsigned *o, int lo, int hi, int d) {
#pragma loopsplit
  for (int i = lo; i < hi; i++) o[i - lo] = floord(i, d) * 31u + mod_fix(i, d);
}

int main(void) {
  ALL(SWEEP)
  EACH (int, d, 1, 3, 32, -3, -32)
    for (int lo = -70; lo < 3; lo++) SLOW_IF(d < 0, both(out, lo, 90, d)), flush();
  report("floor and truncation together", 0);
  EACH (int, d, 1, 3, 32, 100, INT_MAX)
    EACH (int, lo, INT_MIN, INT_MIN + 1, -99, INT_MAX - 200) edge(out, lo, lo + 200, d), flush();
  report("edges", 0);
  return 0;
}
