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

void copy_pairs(const unsigned char *x, int n, int d) {
  unsigned char out[5];
#pragma loopsplit require
  for (int i = 0; i < n; i++) __builtin_memcpy(out + i % d, x + i / d, 2);
  use(out);
}

int set_if_used(const int *x, int n, int d, int on) {
  int last;
#pragma loopsplit require
  for (int i = 0; i < n; i++)
    if (on) last = x[i / d];
  return on && n > 0 ? last : 0;
}

int in_registers(const int *x, int n) {
  int lanes[4];
#pragma loopsplit registers(lanes)
  for (int i = 0; i < n; i++) lanes[i % 4] = x[i];
  return lanes[0] + lanes[3];
}
