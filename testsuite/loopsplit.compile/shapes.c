// flags: -O2 -fplugin-arg-loopsplit-report
// Each shape gets its strategy, and SIMD at -O2.
// vector-loops: 10
// needs-avx2: yes
#include <stddef.h>
#include <stdint.h>

struct layout {
  int block;
  const float *scales;
};
int width;

void field(float *y, const float *x, const struct layout *l, int n) {
#pragma loopsplit require
  // note: split on 'i / l->block'.*; vectorized
  for (int i = 0; i < n; i++) y[i] = x[i] * l->scales[i / l->block];
}

void overwritable(int *y, const int *x, int n) {
#pragma loopsplit require
  // note: split on 'i % width'; vectorized.*do not overlap
  for (int i = 0; i < n; i++) y[i] = x[i % width];
}

void ring(float *y, const float *x, unsigned head, unsigned size, unsigned n) {
#pragma loopsplit require
  // note: ; vectorized.*no index wraps around
  for (unsigned i = 0; i < n; i++) y[i] += x[(head + i) % size];
}

void masked(float *y, const float *x, size_t head, size_t mask, size_t n) {
#pragma loopsplit require
  // note: ; vectorized.*one less than a power of two
  for (size_t i = 0; i < n; i++) y[i] = x[(head + i) & mask];
}

void shifted(uint8_t *y, const uint8_t *x, int n, int shift) {
#pragma loopsplit require
  // note: ; (vectorized|GCC made it a call).*specialized for divisors smaller than a vector
  for (int i = 0; i < n; i++) y[i] = x[i >> shift];
}

void buckets(int *sums, const int *x, int n, int d) {
#pragma loopsplit require
  // note: split on 'i / d'.*; vectorized
  for (int i = 0; i < n; i++) sums[i / d] += x[i];
}

void falling(float *y, const float *x, int n, int d) {
#pragma loopsplit require
  // note: split on 'i / d'.*; vectorized
  for (int i = n - 1; i >= 0; i--) y[i] *= x[i / d];
}

void torus(float *y, const float *x, int n) {
#pragma loopsplit require
  // note: cut at the wrap-around.*; vectorized
  for (int i = 0; i < n; i++) y[i] = x[(i + 1) % n] - x[(i + n - 1) % n];
}

void hashed(uint32_t *y, const uint32_t *x, int n, uint32_t d) {
#pragma loopsplit require
  // note: replaced 'x\[i\] % d' with a multiplication.*; vectorized
  for (int i = 0; i < n; i++) y[i] = x[i] % d;
}

void signed_data(int *y, const int *x, int n, int d) {
#pragma loopsplit require
  // note: reciprocal.*; vectorized
  for (int i = 0; i < n; i++) y[i] = x[i] / d;
}

int search(const int *x, int n, int d, long a) {
#pragma loopsplit require
  // note: with a counter.*not vectorized: it can stop early
  for (int i = 0; i < n; i++)
    if (x[i * a / d] == 0) return i;
  return -1;
}
