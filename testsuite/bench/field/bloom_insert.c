/* Sets several bits per key in a filter whose size is a field. */
#include "../kernels/harness.h"

struct filter {
  uint64_t *words, bits;
  unsigned probes;
};

KERNEL insert(struct filter *f, const uint64_t *hash, int n) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    uint64_t a = hash[i], b = a >> 32 | 1;
    for (unsigned j = 0; j < f->probes; j++) {
      uint64_t bit = (a + j * b) % f->bits;
      f->words[bit / 64] |= 1ull << bit % 64;
    }
  }
#else
  uint64_t bits = f->bits, magic = UINT64_MAX / bits;
  for (int i = 0; i < n; i++) {
    uint64_t a = hash[i], b = a >> 32 | 1;
    for (unsigned j = 0; j < f->probes; j++) {
      uint64_t v = a + j * b, bit = v - (uint64_t)((unsigned __int128)v * magic >> 64) * bits;
      if (bit >= bits) bit -= bits;
      f->words[bit / 64] |= 1ull << bit % 64;
    }
  }
#endif
}

int main(void) {
  int n = opaque(5000);
  struct filter f = {calloc(8, 4000), opaque(239627), opaque(7)};
  uint64_t *hash = random_bytes(8 * n);
  MEASURE(insert(&f, hash, n), f.words, 8 * 4000);
}

// limit: (a + j * b) % f->bits => (a + j * b) & 65535
