/* A modular hash of 20,000 bytes: each dividend waits for the last remainder. */
#include "../kernels/harness.h"

int result;
KERNEL hash(int *out, const unsigned char *s, int n, int m) {
  int h = 0;
#pragma loopsplit
  for (int i = 0; i < n; i++) h = (h * 31 + s[i]) % m;
  *out = h;
}

int main(void) {
  int n = opaque(20000), m = opaque(1009), *out = &result;
  unsigned char *s = random_bytes(n);
  MEASURE(hash(out, s, n, m), out, 4);
}

// limit: s[i]) % m => s[i]) - m
