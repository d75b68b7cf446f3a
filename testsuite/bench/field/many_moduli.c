/* Takes the remainders of each of many 64-bit numbers by the same hundred 16-bit moduli. */
#include "../kernels/harness.h"

KERNEL residues(const unsigned long long *numbers, int count, const unsigned long *moduli, int m, long *out) {
#ifndef BY_HAND
#pragma loopsplit
  for (int k = 0; k < count; k++)
    for (int i = 0; i < m; i++) out[k * m + i] = numbers[k] % moduli[i];
#else /* A reciprocal for each modulus. */
  uint64_t inverse[128];
  for (int i = 0; i < m; i++) inverse[i] = ~0ull / moduli[i];
  for (int k = 0; k < count; k++)
    for (int i = 0; i < m; i++) {
      uint64_t rest = numbers[k] - (uint64_t)((unsigned __int128)numbers[k] * inverse[i] >> 64) * moduli[i];
      out[k * m + i] = rest >= moduli[i] ? rest - moduli[i] : rest;
    }
#endif
}

int main(void) {
  int count = opaque(100), m = opaque(100);
  unsigned long long *numbers = random_bytes(8 * count);
  unsigned long *moduli = random_bytes(8 * m);
  for (int i = 0; i < m; i++) moduli[i] = moduli[i] % 65000 + 3;
  long *out = random_bytes(8 * count * m);
  MEASURE(residues(numbers, count, moduli, m, out), out, 8 * count * m);
}

// limit: numbers[k] % moduli[i] => numbers[k] - moduli[i]
