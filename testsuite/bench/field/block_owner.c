/* Finds the owner and the local place of each index in a block-cyclic layout. */
#include "../kernels/harness.h"

KERNEL locate(const int *restrict global, int *restrict owner, int *restrict local, int n, int block,
              int owners) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    owner[i] = global[i] / block % owners;
    local[i] = global[i] / (block * owners) * block + global[i] % block;
  }
#else
  double per_block = 1.0 / block, per_owner = 1.0 / owners; /* needs indices that are not negative */
  for (int i = 0; i < n; i++) {
    int b = (int)((global[i] + 0.5) * per_block), round = (int)((b + 0.5) * per_owner);
    owner[i] = b - round * owners;
    local[i] = round * block + global[i] - b * block;
  }
#endif
}

int main(void) {
  int n = opaque(30001), *global = random_bytes(4 * n), *out = random_bytes(8 * n);
  for (int i = 0; i < n; i++) global[i] = next_random();
  MEASURE(locate(global, out, out + n, n, opaque(48), opaque(6)), out, 8 * n);
}

// limit: global[i] / block % owners => global[i] - owners
// limit: global[i] / (block * owners) * block + global[i] % block => global[i] * block
