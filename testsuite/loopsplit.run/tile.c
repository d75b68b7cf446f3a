// Tiles with every tail, over all trip counts from none to past two tiles.
// rewrites: 10
// falls-back: an inner loop is empty
// falls-back: the arrays may overlap
#include "harness.h"

#define TILED(name, clauses, header, body)                                                                   \
  NOIPA void name(unsigned *o, const unsigned *x, int lo, int hi, int step) {                                \
    _Pragma(clauses) for (header) body;                                                                      \
  }
TILED(plain, "loopsplit require tile(17)", int i = lo; i < hi; i++, o[i + 50] += x[i + 50] * i)
TILED(guarded, "loopsplit require tile(8) tail(guard)", int i = lo; i < hi; i++, o[i + 50] += x[i + 50])
TILED(overlapped, "loopsplit require tile(8) tail(overlap)", int i = lo; i < hi;
      i++, o[i + 50] = x[i + 50] + 1)
TILED(falling, "loopsplit require tile(5) tail(loop)", int i = hi; i >= lo; i -= 3, o[i + 50] ^= i)
TILED(stepping, "loopsplit require tile(4)", int i = lo; i < hi; i += step, o[i + 50] += i)
TILED(single, "loopsplit require tile(1)", int i = lo; i <= hi; i++, o[i + 50] += o[i + 49])
TILED(divided, "loopsplit require tile(4) tail(overlap)", int i = 0; i < hi;
      i++, o[i] = x[i / step] + i % step)
TILED(divided_guard, "loopsplit require tail(guard)", int i = 0; i < hi; i++, o[i] += x[i / step])

NOIPA void nested(unsigned *o, const unsigned *x, int lo, int hi, int step) {
#pragma loopsplit require tile(3)
  for (int y = 0; y < step + 4; y++) {
#pragma loopsplit require tile(7), tail(guard)
    for (int i = lo; i < hi; i++) o[i + 50 + y] = o[i + 50 + y] * 3 + x[y];
  }
}

NOIPA void leaving(unsigned *o, const unsigned *x, int lo, int hi, int step) {
  int i;
#pragma loopsplit require tile(6)
  for (i = lo; i < hi; i++) {
    if (x[i + 50] % 23 == (unsigned)step) break;
    o[i + 50]++;
  }
  put(i);
}

int main(void) {
  static unsigned in[256];
  void (*const kernels[])(unsigned *, const unsigned *, int, int, int) = {
      plain, guarded, overlapped, falling, stepping, single, divided, divided_guard, nested, leaving};
  for (unsigned i = 0; i < 256; i++) in[i] = i * 40503;
  for (int k = 0; k < 10; k++) {
    EACH (int, lo, -9, 0, 4)
      EACH (int, step, 1, 2, 5, 11)
        for (int n = -1; n < 55; n++) {
          int is_empty = kernels[k] == nested && n <= 0;
          int tests_overlap =
              kernels[k] == divided || kernels[k] == divided_guard || kernels[k] == overlapped;
          SLOW_IF(is_empty, kernels[k](out, in, lo, lo + n, step)), flush();
          EACH (int, gap, 0, 1, 9)
            SLOW_IF(is_empty || tests_overlap, kernels[k](out, out + gap, lo, lo + n, step)), flush();
        }
    report("kernel", k);
  }
}
