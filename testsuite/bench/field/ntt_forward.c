/* Runs a 1024-point number-theoretic transform modulo a run-time prime, as lattice cryptography does. */
#include "../kernels/harness.h"

KERNEL ntt(uint32_t *a, const uint32_t *zetas, unsigned n, uint32_t q) {
  unsigned k = 1;
#ifndef BY_HAND
#pragma loopsplit
  for (unsigned len = n / 2; len > 0; len /= 2)
    for (unsigned start = 0; start < n; start += 2 * len) {
      uint32_t zeta = zetas[k++];
      for (unsigned j = start; j < start + len; j++) {
        uint32_t t = (uint64_t)zeta * a[j + len] % q;
        a[j + len] = (a[j] + q - t) % q;
        a[j] = (a[j] + t) % q;
      }
    }
#else
  const uint64_t inv = UINT64_MAX / q; /* Shoup's multiplication; inputs are below q < 2^30 */
  for (size_t len = n / 2; len > 0; len /= 2)
    for (size_t start = 0; start < n; start += 2 * len) {
      uint32_t zeta = zetas[k++], shoup = zeta * inv >> 32;
      uint32_t *restrict lo = a + start, *restrict hi = lo + len;
      for (size_t j = 0; j < len; j++) {
        uint32_t t = zeta * hi[j] - (uint32_t)((uint64_t)shoup * hi[j] >> 32) * q;
        t = t - q < t ? t - q : t;
        uint32_t sum = lo[j] + t, dif = lo[j] - t;
        lo[j] = sum - q < sum ? sum - q : sum;
        hi[j] = dif + q < dif ? dif + q : dif;
      }
    }
#endif
}

int main(void) {
  uint32_t q = opaque(8380417), *a = random_bytes(4096), *zetas = random_bytes(4096);
  for (int i = 0; i < 1024; i++) a[i] %= q, zetas[i] %= q;
  MEASURE(ntt(a, zetas, opaque(1024), q), a, 4096);
}

// limit: len] % q => len] - q
// limit: t) % q => t) - q
