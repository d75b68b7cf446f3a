// flags: -fopenmp
void outlined(int *y, int rows, int n, int d) {
#pragma loopsplit require
  // error: OpenMP region inside this loop
  for (int row = 0; row < rows; row++) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) y[row * n + i] /= d;
  }
}
