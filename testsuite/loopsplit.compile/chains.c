// Each of these has a vector loop without a division.
// needs-avx2: yes
// vector-loops: 4
void planes(float *y, const float *x, const float *w, long n, long c, long hw) {
#pragma loopsplit require
  // optimized: split on 'i / hw'
  for (long i = 0; i < n * c * hw; i++) y[i] = x[i] * w[i / hw % c];
}

void channels(float *y, const float *x, const float *w, int n, int c, int g) {
#pragma loopsplit require
  // optimized: split on 'i % c / g'
  for (int i = 0; i < n; i++) y[i] = x[i] * w[i % c / g];
}

void unrelated(float *y, const float *a, const float *b, int n, int d, int e) {
#pragma loopsplit require
  // optimized: split on 'i / d'
  // optimized: split on 'i % e'
  for (int i = 0; i < n; i++) y[i] = a[i / d] + b[i % e];
}

void coordinates(float *y, const float *x, const int *restrict size, const int *restrict stride, int n) {
#pragma loopsplit require
  // optimized: split on
  // optimized: reciprocal
  for (int i = 0; i < n; i++) {
    int rest = i, at = 0;
#pragma GCC unroll 12
    for (int k = 0; k < 12; k++) at += rest % size[k] * stride[k], rest /= size[k];
    y[i] = x[at];
  }
}
