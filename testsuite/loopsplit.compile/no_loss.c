/* Loops on which a rewrite lost to plain GCC. */
// needs-avx2: yes
// flags: -fplugin-arg-loopsplit-report -fplugin-arg-loopsplit-auto
struct particle {
  float speed, x, y;
  unsigned short age;
  unsigned char kind, flags;
};

void members_by_division(struct particle *p, const float *restrict drag, int n, int d) {
#pragma loopsplit
  // note: split on 'i / d'.*not vectorized: its accesses skip so much memory
  for (int i = 0; i < n; i++) p[i].speed *= drag[i / d], p[i].age++;
}

void feedback(float *ring, const float *in, int n, int delay, int mask) {
#pragma loopsplit
  // note: split on .*no load follows closely on its store
  for (int i = 0; i < n; i++) ring[(i + delay) & mask] = ring[i & mask] * 0.5f + in[i];
}

void tests_one_bit(float *y, const float *x, long n, int bit) {
#pragma loopsplit
  // note: stays
  for (long i = 0; i < n; i++)
    if (i & 1L << bit) y[i] = -x[i];
}

void dot(float *sum, const float *a, const float *b);

void calls_in_inner_loop(float *y, const float *a, const float *b, long rows, long n, long h, long share) {
  // note: stays
  for (long r = 0; r < rows; r++) {
    long head = r / h;
    for (long i = 0; i < n; i++) dot(y + r * n + i, a + head / share * n + i, b + r % h);
  }
}

void conditional_rows(float *restrict y, const float *x, const float *s, int rows, int n, int d, int m) {
  // note: stays.*might lose its vectors
  for (int r = 0; r < rows; r++) {
    float k = s[r / d] * s[r % d];
    for (int i = 0; i < n; i++) y[r * n + i] = i < m ? x[r * n + i] * k + 1 : x[r * n + i];
  }
}
