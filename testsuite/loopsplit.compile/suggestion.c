// flags: -fplugin-arg-loopsplit-report
// rewritten-lines: 0
void f(float *y, const float *x, int n, int d) {
  // note: would pay here: it would have .*split on 'i / d'
  for (int i = 0; i < n; i++) y[i] *= x[i / d];
}
