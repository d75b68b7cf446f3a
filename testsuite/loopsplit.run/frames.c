// A pragma on an inner loop shares a table between the rounds of the loop around it, whose own divisions stay
// and may have any divisor.
// rewrites: 2
// remarks: 2 tabulated
#include "harness.h"

NOIPA void scaled(unsigned *restrict o, const unsigned *x, int h, int w, int from, int rows) {
  for (int row = 0; row < h; row++) {
    const unsigned *line = x + 8 + row * 3 / rows;
#pragma loopsplit
    for (int i = 0; i < w; i++) o[row * w + i] = line[i * from / w];
  }
}

NOIPA void planes(unsigned *restrict o, const unsigned *x, int h, int w, int d) {
  for (int plane = 0; plane < 2; plane++)
    for (int row = 0; row < h; row++) {
      o[row] += plane;
#pragma loopsplit
      for (int i = 0; i < w; i++) o[(plane * h + row) * w + i] += x[i / d];
    }
}

int main(void) {
  unsigned x[128];
  for (unsigned i = 0; i < 128; i++) x[i] = i * 40503u;
  EACH (int, h, 0, 1, 4)
    EACH (int, w, 0, 1, 31)
      EACH (int, d, 1, 3, 40) {
        scaled(out, x, h, w, d, -2), flush(), scaled(out, x, h, w, d, 5), flush();
        planes(out, x, h, w, d), flush();
      }
  report("frames", 0);
  return 0;
}
