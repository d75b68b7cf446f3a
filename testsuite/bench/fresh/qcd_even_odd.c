/* Lattice QCD: picks the sites of one parity out of a lexicographic 4-D complex field. */
#include "../kernels/harness.h"

typedef struct {
  float re, im;
} Complex;

#ifndef BY_HAND
KERNEL pick_parity(Complex *restrict half, const Complex *restrict full, const int X[4], int parity) {
  int volume_cb = X[0] * X[1] * X[2] * X[3] / 2;
#pragma loopsplit
  for (int cb = 0; cb < volume_cb; cb++) {
    int za = cb / (X[0] / 2);
    int zb = za / X[1];
    int y = za - zb * X[1];
    int t = zb / X[2];
    int z = zb - t * X[2];
    int odd = (y + z + t + parity) & 1;
    half[cb] = full[2 * cb + odd];
  }
}
#else
KERNEL pick_parity(Complex *restrict half, const Complex *restrict full, const int X[4], int parity) {
  int volume_cb = X[0] * X[1] * X[2] * X[3] / 2;
  if (X[0] < 2 || X[0] & 1 || X[1] <= 0 || X[2] <= 0) {
    for (int cb = 0; cb < volume_cb; cb++) {
      int za = cb / (X[0] / 2), zb = za / X[1], y = za - zb * X[1], t = zb / X[2], z = zb - t * X[2];
      half[cb] = full[2 * cb + ((y + z + t + parity) & 1)];
    }
    return;
  }
  long h = X[0] / 2, cb = 0;
  for (int t = 0; t < X[3]; t++)
    for (int z = 0; z < X[2]; z++)
      for (int y = 0; y < X[1]; y++, cb += h) {
        const Complex *row = full + 2 * cb + ((y + z + t + parity) & 1);
        for (long x = 0; x < h; x++) half[cb + x] = row[2 * x];
      }
}
#endif

int main(void) {
  int X[4] = {opaque(24), opaque(12), opaque(6), opaque(8)}, volume = X[0] * X[1] * X[2] * X[3];
  int parity = opaque(1);
  Complex *full = (Complex *)random_floats(2 * volume), *half = (Complex *)random_floats(volume);
  MEASURE(pick_parity(half, full, X, parity), half, volume / 2 * sizeof *half);
}
