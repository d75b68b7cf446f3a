// flags: -fopenmp-simd
// rewrites: 6
// remarks: 5 kept a partial total
/* 'omp simd' loops with variables of their own for each lane. The data are small integers, so every order of
   a floating-point sum gives the same bits. */
#include "harness.h"

enum { CELLS = 600 };
static float x[CELLS], scales[CELLS];
static int8_t q[CELLS];

NOIPA float dot(const int8_t *w, const float *scale, const float *in, int n, int d) {
  float total = 3;
#pragma loopsplit require
#pragma omp simd reduction(+ : total)
  for (int i = 0; i < n; i++) total += w[i] * scale[i / d] * in[i];
  return total;
}

NOIPA double moments(const float *in, const float *mean, int n, int d) {
  double first = 0, second = 1;
  float centred;
#pragma loopsplit require
#pragma omp simd reduction(+ : first, second) private(centred)
  for (int i = 0; i < n; i++) {
    centred = in[i] - mean[i / d];
    first -= centred;
    second += centred * centred;
  }
  return first * 3 + second;
}

NOIPA float peak(const float *in, const float *scale, int n, int d) {
  float most = -20;
#pragma loopsplit require
#pragma omp simd reduction(max : most)
  for (int i = 0; i < n; i++) most = in[i] * scale[i / d] > most ? in[i] * scale[i / d] : most;
  return most;
}

NOIPA void rows(unsigned *o, const float *in, const float *scale, int count, int n, int d) {
#pragma loopsplit require
  for (int row = 0; row < count; row++) {
    float total = (float)row;
#pragma omp simd reduction(+ : total)
    for (int i = 0; i < n; i++) total += in[row + i] * scale[row + i / d];
    o[row] = (unsigned)(int)total;
  }
}

NOIPA int walked(unsigned *o, const int8_t *in, int n, int d) {
  int at = 2, last = -1, product = 1;
#pragma loopsplit require
#pragma omp simd linear(at : 2) lastprivate(last) reduction(* : product)
  for (int i = 0; i < n; i++) {
    last = in[at] + in[i / d];
    o[i] = last, product *= last & 1 ? 1 : -1;
    at += 2;
  }
  return (n ? last : 0) * 10000 + at * product;
}

#pragma omp declare reduction(add:float : omp_out += omp_in) initializer(omp_priv = -0.0f)

NOIPA float signed_zero(const float *in, const float *scale, int n, int d) {
  float total = -0.0f;
#pragma loopsplit require
#pragma omp simd reduction(add : total)
  for (int i = 0; i < n; i++) total += in[i] * scale[i / d];
  return total;
}

int main(void) {
  float zeros[255], ones[255];
  for (int i = 0; i < 255; i++) zeros[i] = -0.0f, ones[i] = 1;
  put(!__builtin_signbit(signed_zero(zeros, ones, 255, 32)));
  for (int i = 0; i < CELLS; i++)
    x[i] = (float)(i * 7 % 13 - 6), scales[i] = (float)(i % 5 - 1), q[i] = (int8_t)(i * 37);
  EACH (int, d, 1, 2, 3, 7, 8, 16, 24, 32, 45, 100) {
    EACH (int, n, 0, 1, 7, 31, 32, 33, 100, 255) {
      put((int)dot(q, scales, x, n, d)), put((int)moments(x, scales, n, d)), put((int)peak(x, scales, n, d));
      /* GCC 11 leaves the test for an empty row inside the nest, where it becomes a guard. */
      if (n || __GNUC__ > 11) rows(out, x, scales, 3, n, d), flush();
      put(walked(out, q, n, d)), flush();
    }
    report("d", d);
  }
  return 0;
}
