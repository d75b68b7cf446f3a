// Clauses as people type them.
// clang-format off
#include <loopsplit.h>
#define WIDTH (1 << 3)
#if !defined __LOOPSPLIT__ && !defined __clang__
#error the plugin defines this
#endif

void f(int *o, int n, int d) {
#pragma   loopsplit require,tile ( WIDTH * 2 + 1u ) , /* why */ tail(guard), // so
  // optimized: tiled by 17
  for (int i = 0; i < n; i++) o[i] += i;
#pragma loopsplit \
    unroll(0x4)   \
    expect(2, 6,)

  // optimized: unrolled by 4
  // optimized: for the divisor 6
  for (int i = 0; i < n; i++) o[i] += i / d;
  LOOPSPLIT(tile(WIDTH), require)
  // optimized: tiled by 8
  for (int i = 0; i < n; i++) o[i] += i;
  int k;
#pragma loopsplit
  // optimized: split on 'k / d'
  for (k = 0;
       k < n; k++) o[k] += k / d;
}

void outer(int *o, int n, int d) {
#ifndef __clang__
  __attribute__((noinline)) void nested(void) {
#pragma loopsplit
    // optimized: split on
    for (int i = 0; i < n; i++) o[i] += i / d;
  }
  nested();
#endif
}
