/* The loops that measure.exp and use.exp count. measured.c calls them. */
__attribute__((noipa)) void scale(float *y, const float *x, const float *factor, int n, int d) {
#pragma loopsplit
  for (int c = 0; c < n; c++) y[c] = x[c] * factor[c / d];
}

__attribute__((noipa)) void bucket(unsigned *y, const unsigned *x, int n, unsigned size) {
  for (int i = 0; i < n; i++) y[i] = x[i] % size;
}

__attribute__((noipa)) void never_called(int *y, const int *x, int n, int d) {
  for (int i = 0; i < n; i++) y[i] = x[i % d];
}

/* The code that measures must not take these for the library's. */
__attribute__((used)) static void write(void) { __builtin_trap(); }
#ifdef __x86_64__
__attribute__((used)) static void syscall(void) { __builtin_trap(); }
__attribute__((used)) static char mmap[256];
#endif
