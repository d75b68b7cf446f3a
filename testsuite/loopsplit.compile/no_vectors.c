// flags: -O2 -fno-tree-vectorize -fplugin-arg-loopsplit-report
// final-lacks: vect_
void f(float *y, const float *x, int n, int d) {
#pragma loopsplit
  // note: not vectorized: the vectorizer is turned off
  for (int i = 0; i < n; i++) y[i] *= x[i / d];
}
