// A pragma that would not pay draws a note with the cause, and `require` overrules the cost model in turn.
// needs-avx2: yes
// rewritten-lines: 3
unsigned recurrence(const unsigned char *s, int n, unsigned long m) {
  unsigned long h = 0;
#pragma loopsplit
  // note: each dividend waits for the last result.*overrules the pragma, unless it has 'require'
  for (int i = 0; i < n; i++) h = (h * 31 + s[i]) % m;
  return h;
}

unsigned required_recurrence(const unsigned char *s, int n, unsigned m) {
  unsigned h = 0;
#pragma loopsplit require
  // optimized: with a multiplication
  for (int i = 0; i < n; i++) h = (h * 31 + s[i]) % m;
  return h;
}

void vectorized(int *restrict y, const int *restrict x, int n) {
#pragma loopsplit
  // note: GCC already vectorizes the loop
  for (int i = 0; i < n; i++) y[i] = x[i] * (i % 7);
}

unsigned long_division(unsigned *q, const unsigned *a, int n, unsigned d) {
  unsigned long long rest = 0;
#pragma loopsplit
  // note: each dividend waits for the last result
  for (int i = n - 1; i >= 0; i--) {
    unsigned long long both = rest << 32 | a[i];
    q[i] = (unsigned)(both / d);
    rest = both % d;
  }
  return (unsigned)rest;
}

void selected(unsigned *y, int n, unsigned dark, unsigned light) {
#pragma loopsplit
  // note: GCC already vectorizes the loop
  for (int i = 0; i < n; i++) y[i] = (i / 3 & dark) + light;
}

void constant_divisor(unsigned char *y, const unsigned char *x, int n) {
#pragma loopsplit
  // note: GCC needs no divider for it
  for (int i = 0; i < n; i++) y[i] = (unsigned char)(x[i] * y[i] / 255);
}

void too_short(unsigned *y, int n, unsigned d) {
#pragma loopsplit
  // note: there are too few iterations
  for (int i = 0; i < (n & 3); i++) y[i] /= d;
}

int grid[200][200];

void interchanged(int d) {
#pragma loopsplit
  // note: GCC interchanges this nest
  for (int x = 0; x < 200; x++)
    for (int y = 0; y < 200; y++) grid[y][x] += y / d;
}

float from[256][256], to[256][256], scales[256];

void misses_cache(int n, int d) {
#pragma loopsplit
  for (int x = 0; x < n; x++)
    // note: other work hides the divider
    for (int y = 0; y < n; y++) to[y][8 * x] = from[y][8 * x] * scales[y / d];
}

void required_columns(int d) {
#pragma loopsplit require
  for (int x = 0; x < 200; x += 8)
    // optimized: split on 'y / d'
    for (int y = 0; y < 200; y++) grid[y][x] -= y / d;
}

void pays(float *restrict y, const float *restrict x, int n, int d) {
#pragma loopsplit
  // optimized: split on 'i / d'
  for (int i = 0; i < n; i++) y[i] = x[i / d];
}
