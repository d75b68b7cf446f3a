// flags: -fplugin-arg-loopsplit-report
// Bytes and shorts are divided in 16-bit lanes, and one reciprocal serves all keys of a filter.
// needs-avx2: yes
// vector-loops: 3
// final-has: vector\(16\) (unsigned short|short unsigned int)
// final-lacks: vector\(4\) long
#include <stdint.h>

void bytes(uint8_t *restrict y, const uint8_t *x, long n, int d) {
#pragma loopsplit
  // note: by the reciprocal.*; vectorized
  for (long i = 0; i < n; i++) y[i] = x[i] / d;
}

void samples(int16_t *restrict y, const int16_t *x, long n, int d) {
#pragma loopsplit
  // note: by the reciprocal.*; vectorized
  for (long i = 0; i < n; i++) y[i] = x[i] % d;
}

void scaled(int16_t *restrict y, const int16_t *x, long n, int64_t gain, int64_t unit) {
#pragma loopsplit
  // note: by the reciprocal.*; vectorized
  for (long i = 0; i < n; i++) y[i] = x[i] * gain / unit;
}

struct filter {
  uint64_t *words, bits;
};

void insert(struct filter *f, const uint64_t *keys, int n, unsigned probes) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    uint64_t key = keys[i];
    // note: by the reciprocal
    for (unsigned j = 0; j < probes; j++) f->words[(key + j * (key >> 32)) % f->bits / 64] |= 1;
  }
}
