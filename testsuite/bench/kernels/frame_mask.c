/* XORs a payload in place with a repeating 4-byte mask, one fragment per call;
   the mask position is an 8-bit counter kept in the connection struct. */
#include "harness.h"

struct connection {
  uint8_t mask[4];
  uint8_t position;
};

KERNEL kernel(struct connection *c, uint8_t *payload, int length) {
#pragma loopsplit
#ifndef BY_HAND
  for (int i = 0; i < length; i++) payload[i] ^= c->mask[c->position++ & 3];
#else  /* BY_HAND */
  {
    uint8_t m[4];
    for (int k = 0; k < 4; k++) m[k] = c->mask[(c->position + k) & 3];
    {
      int q2 = 0;
      for (; q2 < (length) / 4; q2++) {
        _Pragma("GCC unroll 4") for (int r2 = 0; r2 < 4; r2++) {
          int i = q2 * 4 + r2;
          payload[i] ^= m[r2];
        }
      }
      for (int r2 = 0; r2 < (length) % 4; r2++) {
        int i = q2 * 4 + r2;
        payload[i] ^= m[r2];
      }
    }
    c->position += length;
  }
#endif /* BY_HAND */
}

int main(void) {
  enum { FRAGMENT = 1459, FRAGMENTS = 45 };
  static uint8_t payload[FRAGMENT * FRAGMENTS];
  struct connection c = {{0x3b, 0xc4, 0x71, 0x9e}, 0};
  fill_bytes(payload, sizeof payload);

  MEASURE(for (int f = 0; f < FRAGMENTS; f++) kernel(&c, payload + f * FRAGMENT, FRAGMENT), payload,
          sizeof payload);
}

// limit: c->position++ & 3 => 0
