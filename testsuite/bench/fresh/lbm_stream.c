/* Lattice Boltzmann: the D2Q9 streaming step on a periodic grid, over a flat site index. */
#include "../kernels/harness.h"
#include <string.h>

static const int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static const int cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};

#ifndef BY_HAND
KERNEL stream(double *restrict dst, const double *restrict src, int nx, int ny) {
  int sites = nx * ny;
#pragma loopsplit
  for (int s = 0; s < sites; s++) {
    int x = s % nx, y = s / nx;
    for (int q = 0; q < 9; q++) {
      int xs = (x - cx[q] + nx) % nx, ys = (y - cy[q] + ny) % ny;
      dst[q * sites + s] = src[q * sites + ys * nx + xs];
    }
  }
}
#else
KERNEL stream(double *restrict dst, const double *restrict src, int nx, int ny) {
  int sites = nx * ny;
  if (nx <= 0 || ny <= 0) {
    for (int s = 0; s < sites; s++) {
      int x = s % nx, y = s / nx;
      for (int q = 0; q < 9; q++) {
        int xs = (x - cx[q] + nx) % nx, ys = (y - cy[q] + ny) % ny;
        dst[q * sites + s] = src[q * sites + ys * nx + xs];
      }
    }
    return;
  }
  for (int q = 0; q < 9; q++)
    for (int y = 0; y < ny; y++) {
      int ys = y - cy[q];
      ys = ys < 0 ? ny - 1 : ys == ny ? 0 : ys;
      double *to = dst + q * sites + y * nx;
      const double *from = src + q * sites + ys * nx;
      if (cx[q] == 0) {
        memcpy(to, from, nx * sizeof *to);
      } else if (cx[q] > 0) {
        to[0] = from[nx - 1];
        memcpy(to + 1, from, (nx - 1) * sizeof *to);
      } else {
        memcpy(to, from + 1, (nx - 1) * sizeof *to);
        to[nx - 1] = from[0];
      }
    }
}
#endif

int main(void) {
  int nx = opaque(60), ny = opaque(35), n = 9 * nx * ny;
  double *src = random_bytes(n * sizeof *src), *dst = random_bytes(n * sizeof *dst);
  for (int i = 0; i < n; i++) src[i] = next_random() / 16777216.0;
  MEASURE(stream(dst, src, nx, ny), dst, n * sizeof *dst);
}
