// A note says for which calls the loop is SIMD, and which divisions it still has.
// flags: -fplugin-arg-loopsplit-report
// needs-avx2: yes
struct Shape {
  int width, count;
};

void groups(float *y, const float *x, const float *scale, int n, int d) {
#pragma loopsplit
  // verdict: split on 'i / d'; vectorized if d >= 8 and n >= \d+
  // note: \n    the SIMD version runs if d >= 8 and n >= \d+ and the arrays do not overlap
  for (int i = 0; i < n; i++) y[i] = x[i] * scale[i / d];
}

void members(float *restrict y, const float *x, const float *scale, const struct Shape *s) {
#pragma loopsplit
  // verdict: split on 'i / s->width'; vectorized if s->width >= 8 and s->count >= \d+
  for (int i = 0; i < s->count; i++) y[i] = x[i] * scale[i / s->width];
}

int count(void);

void nameless(unsigned *y, unsigned d) {
#pragma loopsplit
  // note: runs if the loop has \d+\+ iterations
  for (struct Shape s = {0, count() % 999}; s.width < s.count; s.width++) y[s.width] /= d;
}

void every_call(int *restrict y, const int *x, int n, int k) {
  if (k < 0 || k >= n) return;
#pragma loopsplit
  // verdict: folded '\(j \+ k\) % n'; vectorized
  for (int j = 0; j < n - k; j++) y[j] = x[(j + k) % n] + 1;
}

/* The test is GCC's own. */
void may_overlap(int *y, const int *x, int n, int k) {
  if (k < 0 || k >= n) return;
#pragma loopsplit
  // verdict: folded '\(j \+ k\) % n'; vectorized if the arrays do not overlap
  for (int j = 0; j < n - k; j++) y[j] = x[(j + k) % n] + 1;
}

void strided(float *restrict y, const float *x, const float *bias, int n, int step, int plane, int planes) {
#pragma loopsplit
  // note: runs if [^\n]*plane >= \d+ \* step
  // note: 'i / plane % planes' stays in the main version, once in each group
  for (int i = 0; i < n; i += step) y[i] = x[i] + bias[i / plane % planes];
}

/* The outer loop is innermost, and scalar, only in its versions for rows of up to 4. */
void resized(unsigned *restrict y, const unsigned *x, unsigned from, unsigned to, int width, unsigned *hash) {
  unsigned mixed = 0;
#pragma loopsplit
  // note: ; vectorized if .*others: [^\n]*length 3.*the verdict is that of the loop inside it
  // unsaid: not vectorized
  for (unsigned row = 0; row < to; row++) {
    const unsigned *in = x + (unsigned long)row * from / to * width;
    for (int i = 0; i < width; i++) y[(long)row * width + i] = in[i] + 1;
    mixed = mixed * 31 + row;
  }
  *hash = mixed;
}

void sometimes_fixed(int *y, const int *x, int n, int fixed, int d) {
#pragma loopsplit
  // note: split on .*' stays in one version of the loop: its divisor changes
  for (int i = 0; i < n; i++) y[i] = x[i / (fixed ? d : x[i])];
}

void too_wide(__int128 *y, int n, int d) {
#pragma loopsplit expect(3)
  // note: 'y\[i\] /= d' stays in the version 'other divisors'
  // unsaid: stays:
  for (int i = 0; i < n; i++) y[i] /= d;
}
