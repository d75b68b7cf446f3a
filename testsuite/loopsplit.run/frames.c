// A pragma on an inner loop shares a table between the rounds of the loop around it, whose own divisions stay
// and may have any divisor.
// rewrites: 5
// remarks: 3 tabulated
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

// A loop beside the pragma's may be empty, as padding and tails often are.
NOIPA void padded(unsigned *restrict o, const unsigned *x, int h, int w, int pitch, int from) {
  for (int row = 0; row < h; row++) {
    for (int i = w; i < pitch; i++) o[row * pitch + i] = row;
#pragma loopsplit
    for (int i = 0; i < w; i++) o[row * pitch + i] = x[row + i * from / w];
  }
}

NOIPA void padded_whole(unsigned *restrict o, const unsigned *x, int h, int w, int pitch, int d) {
#pragma loopsplit
  for (int row = 0; row < h; row++) {
    for (int i = 0; i < w; i++) o[row * pitch + i] = x[row + i / d];
    for (int i = w; i < pitch; i++) o[row * pitch + i] = row;
  }
}

NOIPA void with_tail(unsigned *restrict o, const unsigned *x, int h, int w, int d) {
#pragma loopsplit
  for (int row = 0; row < h; row++) {
    for (int i = 0; i < (w & ~3); i++) o[row * w + i] = x[row + i / d];
    for (int i = w & ~3; i < w; i++) o[row * w + i] = x[row + i % d];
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
        EACH (int, pad, 0, 2) {
          padded(out, x, h, w, w + pad, d), flush();
          if (w) padded_whole(out, x, h, w, w + pad, d), flush();
          if (w) with_tail(out, x, h, w + 1 + pad, d), flush();
        }
      }
  report("frames", 0);
  return 0;
}
