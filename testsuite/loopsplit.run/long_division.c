// Without a library, the set-up of a wide reciprocal divides two words by itself.
// flags: -fno-builtin
// rewrites: 2
#include "harness.h"

NOIPA void quotients(uint64_t *restrict q, const uint64_t *restrict x, int n, uint64_t d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) q[i] = x[i] / d;
}

NOIPA void signed_quotients(int64_t *restrict q, const int64_t *restrict x, int n, int64_t d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) q[i] = x[i] / d;
}

int main(void) {
  enum { N = 100 };
  uint64_t x[N];
  uint64_t q[N];
  uint64_t noise = 1;
  for (int round = 0; round < 20000; round++) {
    noise = noise * 6364136223846793005U + 1442695040888963407U;
    /* Halves that are nearly all ones or all zeros make the guessed digit too large. */
    uint64_t d =
        (round % 3 ? noise : (noise & 0x8000000300000003U) | (round & 4 ? 0xfffffffcU : 0)) >> round % 62;
    if (d + 1 < 3) continue;
    for (int i = 0; i < N; i++) x[i] = i % 2 ? ~(uint64_t)i : UINT64_MAX / d * d - (uint64_t)i / 2;
    quotients(q, x, N, d);
    for (int i = 0; i < N; i++) put(q[i]);
    signed_quotients((int64_t *)q, (int64_t *)x, N, (int64_t)d);
    for (int i = 0; i < N; i++) put(q[i]);
  }
  report("quotients", 0);
}
