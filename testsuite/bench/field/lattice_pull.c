/* D2Q9 lattice Boltzmann: fused pull streaming and BGK collision on a periodic box, one flat loop over
   nodes. */
#include "../kernels/harness.h"

static const int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const float wt[9] = {4.f / 9,  1.f / 9,  1.f / 9,  1.f / 9, 1.f / 9,
                            1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};

static inline __attribute__((always_inline)) void collide(float *f, float omega) {
  float rho = f[0] + f[1] + f[2] + f[3] + f[4] + f[5] + f[6] + f[7] + f[8];
  float ux = (f[1] + f[5] + f[8] - f[3] - f[6] - f[7]) / rho,
        uy = (f[2] + f[5] + f[6] - f[4] - f[7] - f[8]) / rho;
  float usq = 1.5f * (ux * ux + uy * uy);
  for (int q = 0; q < 9; q++) {
    float cu = 3.f * (cx[q] * ux + cy[q] * uy);
    f[q] += omega * (wt[q] * rho * (1.f + cu + 0.5f * cu * cu - usq) - f[q]);
  }
}
#ifdef BY_HAND
static inline __attribute__((always_inline)) void node(int n, const int *row, int xw, int x, int xe,
                                                       float omega, const float *restrict src,
                                                       float *restrict dst) {
  float f[9];
  for (int q = 0; q < 9; q++)
    f[q] = src[(long)q * n + row[1 - cy[q]] + (cx[q] > 0 ? xw : cx[q] < 0 ? xe : x)];
  collide(f, omega);
  for (int q = 0; q < 9; q++) dst[(long)q * n + row[1] + x] = f[q];
}
#endif

KERNEL stream_collide(int nx, int ny, float omega, const float *src, float *dst) {
  const int n = nx * ny;
#ifndef BY_HAND
#pragma loopsplit
  for (int id = 0; id < n; id++) {
    int x = id % nx, y = id / nx;
    float f[9];
    for (int q = 0; q < 9; q++) {
      int xs = (x - cx[q] + nx) % nx, ys = (y - cy[q] + ny) % ny;
      f[q] = src[q * n + ys * nx + xs];
    }
    collide(f, omega);
    for (int q = 0; q < 9; q++) dst[q * n + id] = f[q];
  }
#else
  if (nx <= 0) return;
  for (int y = 0; y < ny; y++) {
    const int row[3] = {(y ? y - 1 : ny - 1) * nx, y * nx, (y + 1 < ny ? y + 1 : 0) * nx};
    node(n, row, nx - 1, 0, nx > 1, omega, src, dst);
#pragma GCC ivdep
    for (int x = 1; x < nx - 1; x++) node(n, row, x - 1, x, x + 1, omega, src, dst);
    if (nx > 1) node(n, row, nx - 2, nx - 1, 0, omega, src, dst);
  }
#endif
}

int main(void) {
  int nx = opaque(130), ny = opaque(42);
  float *src = random_floats(9 * nx * ny), *dst = random_floats(9 * nx * ny);
  MEASURE(stream_collide(nx, ny, 1.7f, src, dst), dst, 4 * 9 * nx * ny);
}

// limit: id % nx => id
// limit: id / nx => 0
// limit: (x - cx[q] + nx) % nx => x
// limit: (y - cy[q] + ny) % ny => y
