// needs-avx2: yes
float helper(float x);

void met(float *y, const float *x, int n, int d) {
#pragma loopsplit require(simd)
  for (int i = 0; i < n; i++) y[i] *= x[i / d];
}

void met_without_division(float *y, const float *x, int n) {
#pragma loopsplit require(simd)
  for (int i = 0; i < n; i++) y[i] *= x[i];
}

void met_in_short_loop(float *restrict y, const float *x) {
#pragma loopsplit require(simd)
  for (int i = 0; i < 8; i++) y[i] *= x[i];
}

void only_dividing_loops_count(float *y, const float *x, int n, int d) {
#pragma loopsplit require(simd)
  for (int row = 0; row < n; row++) {
    for (int i = 1; i < n; i++) y[i] = y[i - 1] * y[i];
    for (int i = 0; i < n; i++) y[i] *= x[i / d];
  }
}

float cells[256][256], sums[256];

void met_by_outer_loop(void) {
#pragma loopsplit require(simd)
  for (int column = 0; column < 256; column++) {
    float sum = 0;
    for (int row = 0; row < 256; row++) sum += cells[row][column];
    sums[column] = sum;
  }
}

void unmet(float *y, const float *x, int n, int d) {
#pragma loopsplit require(simd)
  for (int row = 0; row < n; row++) {
    // error: 'require\(simd\)' is not met, as the loop is not vectorized: it has a call of 'helper'
    for (int i = 0; i < n; i++) y[i] *= helper(x[i / d]);
  }
}
