// Loops that must compile in silence, with every warning and under any instrumentation.
void use(unsigned char *);

void scale(long *y, const long *x, const long *s, int n, int d) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) y[i] = x[i] * s[i / d];
}

/* Callers pass n <= 12, so the vector code for longer runs is never reached. */
void widen(const unsigned char *x, int n, int d) {
  unsigned char out[12];
#pragma loopsplit require
  for (int i = 0; i < n; i++) out[i] = x[i / d];
  use(out);
}

void repeat(const unsigned char *x, int n, int d) {
  unsigned char out[3];
#pragma loopsplit require
  for (int i = 0; i < n; i++) out[i] = x[i % d];
  use(out);
}

struct Shape {
  int d, n;
};

void through_pointer(float *restrict y, const float *restrict x, const struct Shape *shape) {
#pragma loopsplit require
  for (int i = 0; i < shape->n; i++) y[i] = x[i / shape->d];
}
