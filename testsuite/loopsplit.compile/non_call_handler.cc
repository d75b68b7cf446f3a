// The marker of a pragma has an exception edge here, which must go with it.
// flags: -fnon-call-exceptions
// rewritten-lines: 2
void cleanup();

static inline void fill(int *o, int n) {
  int t[64];
#pragma loopsplit tile(4)
  for (int i = 0; i < n; i++) t[i & 63] = i;
  *o = t[n & 63];
}

void f(int *o, int n) {
  try {
    fill(o, n);
#pragma loopsplit unroll(2)
    for (int i = 0; i < n; i++) o[i] = i;
  } catch (...) {
    cleanup();
  }
}
