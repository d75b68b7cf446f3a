// Several lines before one loop mean the same as one line.
// flags: -g
// clang-format off
#include <loopsplit.h>

void two(int *o, int n) {
#pragma loopsplit tile(8)
#pragma loopsplit unroll(2)
  // optimized: tiled by 8
  // optimized: unrolled by 2
  for (int i = 0; i < n; i++) o[i] += i;
}

void completed_later(int *o, int n, int d) {
#pragma loopsplit only
#pragma loopsplit

  /* Neither a blank line nor a comment parts them. */
  LOOPSPLIT(expect(6)) LOOPSPLIT(require)
  // optimized: for the divisor 6
  for (int i = 0; i < n; i++) o[i] = i / d;
}

// A cut belongs to the loop around it.
void after_cut(int *o, const int *x, int n) {
#pragma loopsplit rotate
  // optimized: rotated
  for (int k = 0; k < n; k++) {
    int value = x[k];
#pragma loopsplit cut
#pragma loopsplit unroll(2)
    // optimized: unrolled by 2
    for (int i = 0; i < n; i++) o[i] += value;
  }
}
