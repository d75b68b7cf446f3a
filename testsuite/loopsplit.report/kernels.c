// tool.exp names the lines of this file.
static inline __attribute__((always_inline)) int quotient(int i, int d) { return i / d; }

static inline __attribute__((always_inline)) void wrap(int *y, int n, int d) {
  for (int i = 0; i < n; i++) y[i] ^= i % d;
}

void inlined(int *y, int n, int d) {
  for (int pass = 0; pass < n / 1000; pass++) wrap(y, n, d);
}

void nested(int *y, int n, int d) {
  for (int pass = 0; pass < n / 1000; pass++)
    for (int i = 0; i < n; i++) y[i] ^= quotient(i, d);
}
