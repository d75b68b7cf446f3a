/* Gathers the blocks of a block-cyclic vector that one process owns. */
#include "../kernels/harness.h"

KERNEL gather(const double *global, double *local, int n, int nb, int procs, int me) {
#ifndef BY_HAND
#pragma loopsplit
  for (int g = 0; g < n; g++)
    if (g / nb % procs == me) local[g / (nb * procs) * nb + g % nb] = 2 * global[g];
#else
  for (int g = me * nb, l = 0; g < n; g += nb * procs, l += nb)
    for (int j = 0, len = n - g < nb ? n - g : nb; j < len; j++) local[l + j] = 2 * global[g + j];
#endif
}

int main(void) {
  int n = opaque(8000);
  double *global = random_bytes(8 * n), *local = random_bytes(8 * n);
  for (int i = 0; i < n; i++) global[i] = next_random() % 1000;
  MEASURE(gather(global, local, n, opaque(64), opaque(4), opaque(1)), local, 8 * n);
}

// limit: g < n; => g < n / procs;
// limit: g / nb % procs == me => 1
// limit: g / (nb * procs) * nb + g % nb => g
