// Divisions that no split removes. `require` accepts one that only a rare path reaches.
// needs-avx2: yes
// flags: -fplugin-arg-loopsplit-report
#include <stdint.h>

struct table {
  unsigned long size, at, step;
  int *slots;
};

void touch(struct table *);

void own_divisors(int *restrict q, const int *x, const int *d, int n) {
#pragma loopsplit require(simd)
  // note: with an exact division in floating point.*; vectorized
  for (int i = 0; i < n; i++) q[i] = d[i] ? x[i] / d[i] : 0;
}

uint32_t dot(const uint32_t *a, const uint32_t *b, uint32_t q, int n) {
  uint32_t sum = 0;
#pragma loopsplit require(simd)
  // note: with modular arithmetic in lanes.*; vectorized
  for (int i = 0; i < n; i++) sum = (sum + (uint64_t)a[i] * b[i]) % q;
  return sum;
}

void proved_range(unsigned *restrict y, const unsigned *a, const unsigned *b, uint16_t q, int n) {
#pragma loopsplit require(simd)
  // note: '\(a\[i\] % q \+ b\[i\] % q\) % q' with a subtraction; vectorized
  for (int i = 0; i < n; i++) y[i] = (a[i] % q + b[i] % q) % q;
}

void probe(struct table *t) {
#pragma loopsplit require
  // note: with a subtraction where the dividend is small.*no run-time guard
  while (t->slots[t->at] >= 0) t->at = (t->at + t->step) % t->size;
}

void beside_a_call(struct table *t, const unsigned long *hashes, int n) {
#pragma loopsplit require
  // note: with a reciprocal for as long as the divisor stays
  for (int i = 0; i < n; i++) t->slots[hashes[i] % t->size]++, touch(t);
}

void hashes_get_no_test(int *counts, const unsigned long *hashes, unsigned long size, int n) {
#pragma loopsplit
  // note: with a multiplication by the reciprocal
  for (int i = 0; i < n; i++) counts[(hashes[i] + i) % size]++;
}

void second_cursor(float *line, const float *restrict x, int at, int lag, int size, int n) {
#pragma loopsplit require(simd)
  // note: split into runs at each carry
  for (int i = 0; i < n; i++) {
    int w = (at + i) % size;
    line[w] = x[i] + line[(w - lag + size) % size];
  }
}
