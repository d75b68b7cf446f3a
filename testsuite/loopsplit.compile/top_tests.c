// flags: -fno-tree-ch
// A promise is no exit, and a loop is counted though GCC has left its test at the start.
struct span {
  const int *first, *last;
};

static inline unsigned long size(const struct span *span) {
  if (span->last - span->first < 0) __builtin_unreachable();
  return span->last - span->first;
}

void whiten(int *y, const struct span *key, unsigned long n) {
#pragma loopsplit require(simd)
  // optimized: split on 'i % size\(key\)'
  for (unsigned long i = 0; i < n; i++) y[i] ^= key->first[i % size(key)];
}

// Neither test of the inner loop can be counted, and they must not take turns at its end.
void two_tests(long *y, const long *a, const long *b, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    long p = a[i], q = b[i];
    for (long j = 0;; j++) {
      if (j >= p) {
        y[i] = i / d;
        break;
      }
      if (j >= q) {
        y[i] += j;
        break;
      }
    }
  }
}
