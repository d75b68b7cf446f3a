/* One colour of a red-black sweep, chosen by a parity test. */
#include "../kernels/harness.h"

KERNEL sweep(const float *restrict u, float *restrict v, int nx, int ny, int colour) {
#ifndef BY_HAND
#pragma loopsplit
  for (int j = 1; j < ny - 1; j++)
    for (int i = 1; i < nx - 1; i++)
      if ((i + j) % 2 == colour)
        v[j * nx + i] = u[j * nx + i - 1] + u[j * nx + i + 1] + u[(j - 1) * nx + i] + u[(j + 1) * nx + i];
#else
  for (int j = 1; j < ny - 1; j++)
    for (int i = 1 + (1 + j + colour) % 2; i < nx - 1; i += 2)
      v[j * nx + i] = u[j * nx + i - 1] + u[j * nx + i + 1] + u[(j - 1) * nx + i] + u[(j + 1) * nx + i];
#endif
}

int main(void) {
  int nx = opaque(200), ny = opaque(20);
  float *u = random_floats(nx * ny), *v = random_floats(nx * ny);
  MEASURE(sweep(u, v, nx, ny, opaque(0)), v, 4 * nx * ny);
}

// limit: (i + j) % 2 == colour => 1
