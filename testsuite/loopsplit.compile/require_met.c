// `require` reaches divisions that only fold, that a macro wraps, or whose loop GCC would unroll.
#define UPSAMPLE(y, x, n, d)                                                                                 \
  do {                                                                                                       \
    for (int i = 0; i < (n); i++) (y)[i] = (x)[i / (d)];                                                     \
  } while (0)
#define CALL(call)                                                                                           \
  do {                                                                                                       \
    if (failed()) goto fail;                                                                                 \
    call;                                                                                                    \
  } while (0)

int failed(void);
int divisor;

static inline void upsample(int *y, const int *x, int n, int d) {
  for (int i = 0; i < n; i++) y[i] = x[i / d];
}

void only_folds(int *y, const int *x, int n, int k) {
  if (k < 0 || k >= n) return;
#pragma loopsplit require
  // optimized: folded
  for (int j = 0; j < n; j++) y[j] = j + k < n ? x[(j + k) % n] : -x[(j + k) % n];
}

void steps_by_divisor(long *y, long n, long block) {
#pragma loopsplit require
  // optimized: 'at / block'
  for (long at = 0; at < n; at += block) y[at / block] = at;
}

void wrapped(int *y, const int *x, int n, int d) {
#pragma loopsplit require
  // optimized: split on
  UPSAMPLE(y, x, n, d);
}

/* The loop behind the `goto` is not the pragma's. */
void wrapped_call(int *y, const int *x, int n, int d) {
#pragma loopsplit require
  // optimized: split on
  CALL(upsample(y, x, n, d));
  return;
fail:
  for (int i = 0; i < n; i++) y[i] = i / divisor, failed();
}

static inline void rows(int *y, const int *x, int count, int n, int d) {
#pragma loopsplit require
  // optimized: split on
  for (int row = 0; row < count; row++)
    for (int i = 0; i < n; i++) y[row * n + i] = x[i / d];
}

/* The outer loop is gone before the rewrite. The last loop is not the pragma's. */
void one_row(int *y, const int *x, int n, int d) {
  rows(y, x, 1, n, d);
  for (int i = 0; i < n; i++) y[i] = i / divisor, failed();
}

void few_iterations(unsigned *y, unsigned d) {
#pragma loopsplit require
  // optimized: reciprocal
  for (int i = 0; i < 3; i++) y[i] /= d;
}

int empty_body(const int *x, int d) {
  int i;
#pragma loopsplit require
  // optimized: reciprocal
  for (i = 0; x[i] % d; i++) {
  }
  return i;
}

/* The inner loop lies on the way out of the outer one. */
void before_a_break(int *y, int n, int d) {
#pragma loopsplit require
  // optimized: reciprocal
  for (int row = 0; row < n; row++)
    if (y[row]) {
      for (int i = 0; i < n; i++) y[i] /= d;
      break;
    }
}

/* No pragma covers the last loop. */
void always_jumps(int *y, int n) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) {
    if (y[i]) goto bad;
    break;
  }
  return;
bad:
  for (int i = 0; i < n; i++) y[i] = i / divisor, failed();
}

/* Unrolled, the inner loop would divide eight times by one value. */
void short_rows(unsigned *y, const unsigned *restrict d, int n) {
#pragma loopsplit require
  for (int row = 0; row < n; row++)
    // optimized: reciprocal
    for (int i = 0; i < 8; i++) y[row * 8 + i] /= d[row];
}

void chosen(int *y, int n, int mode, int a, int b) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) {
    int d = a - b;
    switch (mode) {
    case 0: d = a; break;
    case 1: d = b; break;
    case 5: d = a + b; break;
    default: break;
    }
    y[i] = i / d;
  }
}
