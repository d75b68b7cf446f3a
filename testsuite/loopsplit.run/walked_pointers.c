// Run-time steps: a pointer that walks to its end under `!=`, and a counter that reads a ring.
// rewrites: 2
#include "harness.h"

NOIPA void to_end(unsigned *o, unsigned *end, long step, int d) {
  int i = 0;
#pragma loopsplit require
  for (unsigned *p = o; p != end; p += step, i++) *p += i / d;
}

NOIPA void in_ring(unsigned *restrict o, const unsigned *ring, int n, int step, int d) {
#pragma loopsplit require
  for (int i = 0; i < n; i += step) o[i] += ring[i % d];
}

int main(void) {
  unsigned ring[256];
  for (unsigned i = 0; i < 256; i++) ring[i] = i * 2246822519u;
  EACH (int, d, 1, 2, 7, 64, 200) {
    EACH (int, step, 1, 2, 3, 50)
      EACH (int, n, 0, 1, 4, 255 / step) {
        to_end(out, out + n * step, step, d), flush();
        in_ring(out, ring, n * step, step, d), flush();
      }
    report("divisor", d);
  }
  return 0;
}
