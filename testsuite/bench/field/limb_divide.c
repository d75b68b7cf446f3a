/* Divides many numbers of four 64-bit limbs by the same 64-bit divisor. */
#include "../kernels/harness.h"

typedef unsigned __int128 wide;

KERNEL divide_all(const uint64_t *in, uint64_t *out, uint64_t *rests, int count, int limbs, uint64_t d) {
#ifdef BY_HAND /* The divisor has its top bit set. */
  const uint64_t inverse = (((wide)~d << 64) | ~0ull) / d;
#endif
#pragma loopsplit
  for (int k = 0; k < count; k++) {
    uint64_t rest = 0;
    for (int i = limbs - 1; i >= 0; i--) {
      uint64_t limb = in[k * limbs + i];
#ifndef BY_HAND
      wide two = (wide)rest << 64 | limb;
      out[k * limbs + i] = two / d;
      rest = two % d;
#else
      wide guess = (wide)rest * inverse;
      uint64_t low = (uint64_t)guess + limb, q = (uint64_t)(guess >> 64) + rest + 1 + (low < limb);
      rest = limb - q * d;
      uint64_t over = -(uint64_t)(rest > low);
      q += over, rest += over & d;
      if (__builtin_expect(rest >= d, 0)) q++, rest -= d;
      out[k * limbs + i] = q;
#endif
    }
    rests[k] = rest;
  }
}

int main(void) {
  int count = opaque(500), limbs = opaque(4);
  uint64_t *in = random_bytes(8 * count * limbs), *out = random_bytes(8 * count * (limbs + 1));
  MEASURE(divide_all(in, out, out + count * limbs, count, limbs, (1ull << 63) + opaque(29)), out,
          8 * count * (limbs + 1));
}

// limit: two / d => two ^ d
// limit: two % d => limb - d
