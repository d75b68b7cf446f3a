/* Load balancing: each backend's preference list for a Maglev consistent-hashing table of prime size. */
#include "../kernels/harness.h"

#ifndef BY_HAND
KERNEL permutations(uint32_t *perm, const uint64_t *hash1, const uint64_t *hash2, uint32_t backends,
                    uint32_t m) {
  for (uint32_t b = 0; b < backends; b++) {
    uint64_t offset = hash1[b] % m, skip = hash2[b] % (m - 1) + 1;
#pragma loopsplit
    for (uint32_t j = 0; j < m; j++) perm[(size_t)b * m + j] = (offset + j * skip) % m;
  }
}
#else
KERNEL permutations(uint32_t *perm, const uint64_t *hash1, const uint64_t *hash2, uint32_t backends,
                    uint32_t m) {
  enum { W = 32 };
  for (uint32_t b = 0; b < backends; b++) {
    uint64_t offset = hash1[b] % m, skip = hash2[b] % (m - 1) + 1;
    uint32_t *row = perm + (size_t)b * m;
    if (m < W || m > INT32_MAX) {
      for (uint32_t j = 0; j < m; j++) row[j] = (offset + j * skip) % m;
      continue;
    }
    uint32_t lane[W], at = offset, stride = W * skip % m;
    for (int l = 0; l < W; l++) {
      lane[l] = at;
      at += skip;
      at = at - m < at ? at - m : at;
    }
    size_t j = 0;
    for (; j + W <= m; j += W)
      for (int l = 0; l < W; l++) {
        uint32_t next = lane[l] + stride, wrapped = next - m;
        row[j + l] = lane[l];
        lane[l] = wrapped < next ? wrapped : next;
      }
    for (size_t l = 0; l < m % W; l++) row[j + l] = lane[l];
  }
}
#endif

int main(void) {
  uint32_t backends = opaque(12), m = opaque(4093);
  uint64_t *hash1 = random_bytes(backends * 8), *hash2 = random_bytes(backends * 8);
  uint32_t *perm = random_bytes(backends * m * sizeof *perm);
  MEASURE(permutations(perm, hash1, hash2, backends, m), perm, backends * m * sizeof *perm);
}
