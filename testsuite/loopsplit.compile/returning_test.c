// Folding brings the test of `k & 3` back after each unswitching, which must end all the same.
void gather(int *y, const unsigned short *x, const int *shape, const int *stride, int n, int rank, int k) {
#pragma loopsplit
  // optimized: split
  for (int i = 0; i < n; i++) {
    int rest = i - 3 * k, at = 0, inside = 1;
    for (int j = 0; j < 4; j++) {
      if (j == rank) break;
      int digit = rest % shape[j];
      rest /= shape[j];
      inside &= digit != (k & 3);
      at += digit * stride[j];
    }
    y[i] = 1 + ((inside ? x[at] : 0) & 3);
  }
}
