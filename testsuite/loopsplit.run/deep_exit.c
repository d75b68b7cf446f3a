// One jump leaves two loops of the nest, and the values of both are read afterwards.
// rewrites: 1
#include "harness.h"

NOIPA void search(unsigned *o, const unsigned *x, int planes, int rows, int n, int d) {
#pragma loopsplit
  for (int p = 0; p < planes; p++) {
    int row = 0;
    int i;
    unsigned key;
    do {
      key = x[row + p] * 3 % 11;
      i = 0;
      do
        if (x[i / d + row] == key) goto found;
      while (++i < n);
    } while (++row < rows);
    continue;
  found:
    o[p] = key * 10000 + row * 100 + i;
  }
}

int main(void) {
  unsigned x[200];
  for (int i = 0; i < 200; i++) x[i] = i * i % 37;
  EACH (int, d, 1, 3, 16, 40) search(out, x, 30, 9, 50, d), flush(), report("d", d);
  return 0;
}
