/* The first two originals need no saved register. */
void dividing(float *y, const float *x, const float *t, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = x[i] * t[i / d];
}

void masking(float *y, const float *t, int n, int bits) {
  int mask = (1 << (bits & 7)) - 1;
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = t[(i + 3) & mask];
}

void nested(float *y, const float *t, long rows, long n, long d) {
#pragma loopsplit
  for (long r = 0; r < rows; r++)
    for (long i = 0; i < n; i++) y[r * 64 + i] = t[i / d];
}

unsigned leaving_early(float *y, const float *t, const unsigned *keys, int n, int d) {
  unsigned hash = 1;
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = t[i / d];
  for (int i = 0; i < n; i++) {
    if (keys[i] == 0) __builtin_trap();
    hash = hash * 527 + keys[i];
  }
  return hash;
}

void untouched(float *y, const float *t, const int *at, int n) {
  for (int i = 0; i < n; i++) y[at[i]] = t[i];
}

void cycling(float *y, const float *x, const float *t, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = x[i] + t[(i + 3) % d];
}

// GCC takes none of the vector loops of so many versions for hot.
void broadcast(float *y, const float *a, const float *b, long n, long w, long h, long sa, long sb) {
#pragma loopsplit
  for (long i = 0; i < n; i++) y[i] = a[i % w * sa + i / w % h * w] + b[i % w * sb + i / w / h * w];
}
