// flags: -fplugin-arg-loopsplit-report
// needs-avx2: yes
// Each loop has one thing that keeps it scalar, and the note names it.
#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define EACH for (int i = 0; i < n; i++)
float helper(float x);

void call(float *restrict y, const float *x, int n, int d) {
#pragma loopsplit
  // note: not vectorized: it has a call of 'helper'; let GCC inline it
  EACH
    y[i] = helper(x[i / d]);
}

void indirect(float *restrict y, const float *x, int n, int d, float (*f)(float)) {
#pragma loopsplit
  // note: not vectorized: it has a call through a pointer
  EACH
    y[i] = f(x[i / d]);
}

void copies(char *restrict y, const char *x, int n, int d, unsigned size) {
#pragma loopsplit
  // note: not vectorized: it has a call of 'memcpy'
  EACH
    memcpy(y + 16 * i, x + i / d, size);
}

void of_library(long *restrict y, const char *const *x, int n, int d) {
#pragma loopsplit
  // note: not vectorized: it has a call of 'strtol'(?!;)
  EACH
    y[i] = strtol(x[i / d], NULL, 10);
}

void root(float *restrict y, const float *x, int n, int d) {
#pragma loopsplit
  // note: not vectorized: its call of 'sqrtf' may set errno; use -fno-math-errno
  EACH
    y[i] = sqrtf(y[i]) * x[i / d];
}

void power(float *restrict y, const float *x, int n, int d) {
#pragma loopsplit
  // note: not vectorized: its call of 'expf' has no vector form here; -ffast-math
  EACH
    y[i] = expf(y[i]) * x[i / d];
}

void rounded(float *restrict y, const float *x, int n, int d) {
#pragma loopsplit
  // note: not vectorized: its call of 'roundf' might trap; use -fno-trapping-math
  EACH
    y[i] = roundf(y[i]) * x[i / d];
}

void transposed(float *restrict y, const float *x, int n, int rows, int columns) {
#pragma loopsplit
  // note: SIMD versions: [^;]*stride 1[^;]*; others: main.*not vectorized: its accesses skip elements
  EACH
    y[i] = x[i % rows * columns + i / rows];
}

// A table of the places would leave the sum in memory.
void energy(float *sums, const float *x, int n, int d) {
#pragma loopsplit
  // note: split on 'i / d'; vectorized if [^;]*specialized [^;]*guarded [^;]*$
  EACH
    sums[i / d] += x[i] * x[i];
}

void rotate(float complex *restrict y, const float complex *x, int n, int d) {
#pragma loopsplit
  // note: not vectorized: complex multiplication .*; use -fcx-limited-range
  EACH
    y[i] *= x[i / d];
}

float product(const float *y, const float *x, int n, int d) {
  float total = 1;
#pragma loopsplit
  // note: not vectorized: it forms a floating-point product in order; .*-ffast-math
  EACH
    total *= y[i] + x[i / d];
  return total;
}

float peak(const float *y, const float *x, int n, int d) {
  float most = 0;
#pragma loopsplit
  // note: not vectorized: it forms a floating-point extreme in order
  EACH
    most = y[i] * x[i / d] > most ? y[i] * x[i / d] : most;
  return most;
}

void gather(char *restrict y, const char *x, const long *at, int n, int d) {
#pragma loopsplit
  // note: not vectorized: it has a gather
  EACH
    y[i] = x[at[i] + i / d];
}

void histogram(int *restrict counts, const unsigned *x, int n, unsigned d) {
#pragma loopsplit
  // note: not vectorized: it has a scatter
  EACH
    counts[x[i] % d]++;
}

void running_sum(int *restrict y, const int *x, int n, int d) {
  int sum = 0;
#pragma loopsplit
  // note: not vectorized: it has a dependence: each iteration needs a value of the one before
  EACH
    y[i] = sum += y[i] * x[i / d];
}

void feedback(int *restrict y, const int *x, int n, int d) {
#pragma loopsplit
  // note: not vectorized: it has a dependence: an iteration uses what an earlier one stored
  EACH
    y[i + 1] = y[i] * x[i / d];
}

void port(volatile int *y, const int *x, int n, int d) {
#pragma loopsplit
  // note: not vectorized: it has a volatile
  EACH
    y[i] = x[i / d];
}

int search(const unsigned long *x, int n, unsigned long d) {
#pragma loopsplit
  // note: not vectorized: it can stop early
  EACH
    if (x[i] % d == 3) return i;
  return -1;
}

void wide(unsigned long *restrict y, int n, unsigned long d) {
#pragma loopsplit
  // note: not vectorized: it needs 128-bit arithmetic
  EACH
    y[i] /= d;
}

void second_divisor(int *restrict y, const int *x, int n, int d) {
#pragma loopsplit
  // note: 'x\[i / d\] / y\[i\]' stays: its divisor changes.*not vectorized: it keeps an integer division
  EACH
    y[i] = x[i / d] / y[i];
}

void bytes_under_test(char *restrict y, const char *x, const char *mask, int n, int d) {
#pragma loopsplit
  // note: not vectorized: it stores under a condition, which the target cannot mask
  EACH
    if (mask[i]) y[i] = x[i / d];
}

typedef float Quad __attribute__((vector_size(16)));

void own_vectors(Quad *restrict y, const Quad *x, int n, int d) {
#pragma loopsplit
  // note: not vectorized: it already works on vector types
  EACH
    y[i] *= x[i / d];
}

void vectorized_block(float *restrict y, const float *x, int n, int d) {
#pragma loopsplit
  // note: not vectorized: it has a call of 'helper'
  EACH {
    for (int k = 0; k < 4; k++) y[4 * i + k] = x[4 * (i / d) + k] * 2;
    helper(0);
  }
}

void fill(char *restrict y, const char *x, int n, int d) {
#pragma loopsplit expect(4096) only
  // note: GCC made it a call of 'memset'
  EACH
    y[i] = x[i / d];
}

void versions(float *y, const float *x, int n, int d, int k) {
#pragma loopsplit
  // note: ; vectorized if .*SIMD versions: main, [^;]*divisor 2[^;]*; others: [^;]*short loops or groups
  EACH
    y[i] *= x[(i + k) / d];
}
