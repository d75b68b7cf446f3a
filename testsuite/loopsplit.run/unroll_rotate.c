// Predicated unrolling and rotation, alone and together, over all short trip counts.
// rewrites: 4
#include "harness.h"

NOIPA void edges(unsigned *o, const unsigned *x, int n, int k) {
#pragma loopsplit require unroll(4)
  for (int i = 0; i < n; i++) {
    if (i >= 2) {
      if (i + 3 < k)
        o[i] += x[i + 3] - x[i - 2];
      else
        o[i] ^= 5;
    } else if (i % 2 == 0) {
      o[i] = 7;
    }
  }
}

NOIPA void not_monotone(unsigned *o, const unsigned *x, int n, int k) {
#pragma loopsplit require unroll(3)
  for (int i = 0; i < n; i++)
    if (i * i < k * 9 - i * 3 || i == k || (unsigned char)(i * 50) < 99) o[i] += x[i];
}

NOIPA void tiled(unsigned *o, const unsigned *x, int n, int k) {
#pragma loopsplit require tile(10) unroll(4)
  for (int i = n - 1; i >= 0; i--)
    if (i > k) o[i] += x[i];
}

NOIPA void rotated(unsigned *o, const unsigned *x, int n, int k) {
#pragma loopsplit require rotate
  for (int i = 0; i < n; i++) {
    unsigned next = x[i] + o[i];
    put(next);
#pragma loopsplit cut
    o[i + 1] += next * k;
    put(i);
  }
}

NOIPA void rotated_unrolled(unsigned *o, const unsigned *x, int n, int k) {
  unsigned s = 1;
#pragma loopsplit require rotate unroll(4)
  for (int i = 0; i < n; i++) {
    unsigned v = x[i / (k + 1)] ^ s;
    if (v % 97 == 3) break;
#pragma loopsplit cut
    if (v & 4) continue;
    o[i] = s += v;
  }
  put(s);
}

int main(void) {
  void (*const kernels[])(unsigned *, const unsigned *, int, int) = {edges, not_monotone, tiled, rotated,
                                                                     rotated_unrolled};
  for (int k = 0; k < 5; k++) {
    for (int n = 0; n < 35; n++)
      EACH (int, limit, 0, 3, 8, 13, 40)
        EACH (int, gap, 0, 100) flush(), kernels[k](out, out + gap, n, limit), flush();
    report("kernel", k);
  }
}
