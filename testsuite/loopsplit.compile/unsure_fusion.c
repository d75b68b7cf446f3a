// At -O3 GCC fuses the product only if it unswitches the loop, which the plugin cannot know.
// flags: -ffp-contract=fast
// needs-avx2: yes
// rewritten-lines: 1
void unsure(float *restrict y, const float *restrict x, const float *restrict scale, float bias, int has_bias,
            int n, int d) {
#pragma loopsplit
  // warning: GCC may or may not fuse a multiplication and an addition
  for (int i = 0; i < n; i++) {
    float v = x[i] * scale[i / d];
    if (has_bias) v += bias;
    y[i] = v;
  }
}

void spelt_out(float *restrict y, const float *restrict x, const float *restrict scale, float bias,
               int has_bias, int n, int d) {
#pragma loopsplit require(simd)
  for (int i = 0; i < n; i++)
    y[i] = has_bias ? __builtin_fmaf(x[i], scale[i / d], bias) : x[i] * scale[i / d];
}

// Where `v` is still `a`, GCC may make the two products one.
void same_on_one_way(double *restrict y, const double *x, const double *s, const int *c, int n, int d) {
#pragma loopsplit
  // warning: GCC may or may not fuse a multiplication and an addition
  for (int i = 0; i < n; i++) {
    double k = s[i / d], a = x[i], v = a;
    if (c[i] > 0) v = (k + k) * k;
    y[i] = k * v - a * k;
  }
}
