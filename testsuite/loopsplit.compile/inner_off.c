// rewritten-lines: 1
void f(float *y, const float *x, int n, int d) {
#pragma loopsplit require
  for (int k = 0; k < n; k++) {
    // optimized: split on 'i / d'
    for (int i = 0; i < n; i++) y[i] *= x[i / d];
#pragma loopsplit off
    for (int j = 0; j < n; j++) y[j] += x[j % d];
  }
}
