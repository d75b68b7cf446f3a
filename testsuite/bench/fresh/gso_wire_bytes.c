/* Packet scheduling: the bytes that each queued packet takes on the wire once it is cut into segments of its
 * own MSS. */
#include "../kernels/harness.h"

#define DIV_ROUND_UP(n, d) (((n) + (d)-1) / (d))

typedef struct {
  uint32_t len;
  uint16_t hdr_len, gso_size;
} Packet;

#ifndef BY_HAND
KERNEL wire_bytes(uint32_t *wire, const Packet *pkts, unsigned n, uint32_t overhead) {
#pragma loopsplit
  for (unsigned i = 0; i < n; i++) {
    const Packet *p = &pkts[i];
    uint32_t segs = 1;
    if (p->gso_size) segs = DIV_ROUND_UP(p->len - p->hdr_len, p->gso_size);
    wire[i] = p->len + (segs - 1) * p->hdr_len + segs * overhead;
  }
}
#else
#include <string.h>

KERNEL wire_bytes(uint32_t *wire, const Packet *pkts, unsigned n, uint32_t overhead) {
  for (size_t i = 0; i < n; i++) {
    uint32_t len, both; /* Little-endian: hdr_len is the low half. */
    memcpy(&len, (const char *)(pkts + i), 4);
    memcpy(&both, (const char *)(pkts + i) + 4, 4);
    uint32_t hdr = both & 0xffff, mss = both >> 16, a = len - hdr + mss - 1;
    /* A double quotient of 32-bit numbers truncates to the exact one, which fits an int if the divisor is 2
     * or more. */
    uint32_t q = (int)(((int)(a ^ 0x80000000u) + 0x1p31) / (int)(mss | (mss < 2) << 1));
    uint32_t small = -(uint32_t)(mss < 2), one = -(mss & 1);
    uint32_t segs = (q & ~small) | (((a & one) | (1 & ~one)) & small);
    wire[i] = len - hdr + segs * (hdr + overhead);
  }
}
#endif

int main(void) {
  static const uint16_t mss[] = {1448, 1460, 1428, 1388, 1200, 8948, 536};
  unsigned n = opaque(8192);
  uint32_t overhead = opaque(24), *wire = random_bytes(n * sizeof *wire);
  Packet *pkts = random_bytes(n * sizeof *pkts);
  for (unsigned i = 0; i < n; i++) {
    Packet *p = &pkts[i];
    p->hdr_len = next_random() % 3 ? 66 : 86;
    p->gso_size = next_random() % 5 ? mss[next_random() % 7] : 0;
    p->len = p->hdr_len + (p->gso_size ? p->gso_size + 1 + next_random() % 56000 : next_random() % 1400);
  }
  MEASURE(wire_bytes(wire, pkts, n, overhead), wire, n * sizeof *wire);
}
