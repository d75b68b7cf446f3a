/* Loops for `functions=` to pick among. Each comment names the function that its loop is written in. */
#define STRETCH                                                                                              \
  for (int i = 0; i < n; i++) y[i] *= x[i / d]

void first(float *y, const float *x, int n, int d) {
  STRETCH; // first
}

/* GCC would merge it with the one before. */
void second(float *y, const float *x, int n, int d) {
  STRETCH; // second
}

static inline void helper(int *y, const int *x, int n, int d) {
  STRETCH; // helper
}

void caller(int *y, const int *x, int n, int d) {
  for (int k = 0; k < n; k++) helper(y + k * n, x, n, d);
}

__attribute__((noinline)) static void cloned(short *y, const short *x, int n, int d) {
  STRETCH; // cloned
}

void uses_clone(short *y, const short *x, int d) { cloned(y, x, 4096, d); }

void threaded(double *y, const double *x, int n, int d) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) y[i] *= x[i / d]; // threaded
}
