// What keeps floating-point results and flags exact does not cost SIMD.
// needs-avx2: yes
// vector-loops: 2
// final-lacks: FMADDSUB
// final-lacks: fence
void rotate(float *restrict v, const float *restrict turn, int n) {
#pragma loopsplit
  for (int i = 0; i < n * 1024; i += 2) {
    float c = turn[i % 1024], s = turn[i % 1024 + 1], a = v[i], b = v[i + 1];
    v[i] = a * c - b * s, v[i + 1] = a * s + b * c;
  }
}

void carry(unsigned *a, const unsigned *restrict b, int n) {
#pragma loopsplit
  for (int i = 0; i < n; i++) a[i + 61] = a[i] + b[i % 3];
}

void neighbours(float *restrict y, const float *restrict x, int n) {
  __builtin_printf("%d\n", n);
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = (x[(i + 1) % n] - x[i]) * 3;
}
