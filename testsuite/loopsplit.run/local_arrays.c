// `registers` and `inline`, over all short trip counts.
// rewrites: 6
// falls-back: an inner loop is empty
// falls-back: the arrays may overlap
#include "harness.h"

NOIPA void lanes(unsigned *o, const unsigned *x, int lo, int n) {
  unsigned acc[4] = {1, 2, 3, 4};
#pragma loopsplit require registers(acc)
  for (int i = lo; i < lo + n; i++) acc[i % 4] = acc[i % 4] * 3 + x[i];
  for (int k = 0; k < 4; k++) o[k] = acc[k];
}

NOIPA void block(unsigned *o, const unsigned *x, int lo, int n) {
#pragma loopsplit require registers(acc)
  for (int row = 0; row < lo; row++) {
    unsigned acc[3][7] = {{0}};
    for (int i = 0; i < n; i++)
      for (int a = 0; a < 3; a++)
        for (int b = 0; b < 7; b++) acc[a][b] += x[i + a] * x[row + b];
    for (int a = 0; a < 3; a++)
      for (int b = 0; b < 7; b++) o[row * 21 + a * 7 + b] = acc[a][b];
  }
}

NOIPA void blur(unsigned *o, const unsigned *x, int lo, int n) {
  unsigned t[64];
  for (int i = 0; i < n; i++) t[i] = x[i] * 3 + i / (lo + 1);
#pragma loopsplit require inline(t)
  for (int i = 1; i < n - 1; i++) o[i] = t[i - 1] + 2 * t[i] + t[i + 1];
}

NOIPA void chain(unsigned *restrict o, const unsigned *x, int lo, int n) {
  unsigned a[n + 1];
  unsigned b[n + 1];
  for (int i = 0; i <= n; i++) a[i] = x[i] > 1u << 31 ? x[i] : lo;
  for (int i = 0; i < n; i++) b[i] = a[i] ^ a[i + 1];
#pragma loopsplit require inline(b, a)
  for (int i = 0; i < n; i++) o[i] = b[n - 1 - i];
}

NOIPA void planar(unsigned *o, const unsigned *x, int lo, int n) {
  unsigned t[12][40];
  for (int y = 0; y < lo + 2; y++)
    for (int i = 0; i < n; i++) t[y][i] = x[y + i] * y;
#pragma loopsplit require inline(t)
  for (int y = 0; y < lo; y++)
    for (int i = 1; i < n; i++) o[y * 20 + i] = t[y + 2][i - 1] - t[y][i];
}

NOIPA void still_read(unsigned *o, const unsigned *x, int lo, int n) {
  unsigned t[64];
  for (int i = 0; i <= n; i++) t[i] = x[i] + lo;
#pragma loopsplit require inline(t)
  for (int i = 0; i < n; i++) o[i] = t[i];
  o[200] = t[n / 2];
}

int main(void) {
  void (*const kernels[])(unsigned *, const unsigned *, int, int) = {lanes, block,  blur,
                                                                     chain, planar, still_read};
  static unsigned in[256];
  for (unsigned i = 0; i < 256; i++) in[i] = i * 2654435761u;
  for (int k = 0; k < 6; k++) {
    for (int n = 0; n < 40; n++)
      EACH (int, lo, 0, 1, 2, 7) {
        int inlines = kernels[k] != lanes && kernels[k] != block;
        int is_empty = (kernels[k] == planar && (lo == 0 || n < 2)) || (kernels[k] == block && n == 0);
        SLOW_IF(is_empty, kernels[k](out, in, lo, n)), flush();
        if (kernels[k] != chain)
          EACH (int, gap, 0, 2) SLOW_IF(is_empty || inlines, kernels[k](out, out + gap, lo, n)), flush();
      }
    report("kernel", k);
  }
}
