// A loop that needs a margin is still SIMD, one whose shape is not listed says so, and a copy may
// become memcpy.
// flags: -fplugin-arg-loopsplit-report -fplugin-arg-loopsplit-eager
// needs-avx2: yes
// final-has: __builtin_memcpy
// final-lacks: loopsplit: shield
struct point {
  float x, y, z;
};

void last_field(float *restrict y, const struct point *restrict p, int n) {
#pragma loopsplit
  // note: ; vectorized
  for (int i = 0; i < n; i++) y[i] = p[i / 4].z;
}

void falling_fields(float *restrict y, const float *restrict t, long n) {
#pragma loopsplit
  // note: its shape \(falling gapped load\) is not one that
  for (long i = n - 1; i >= 0; i--) y[i] = t[4 * (i / 4)] + t[4 * (i / 4) + 1];
}

void repeat(char *restrict y, const char *restrict x, long n, long d) {
#pragma loopsplit
  for (long i = 0; i < n; i++) y[i] = x[i % d + i / d];
}

struct lamp {
  _Bool is_on;
  unsigned char red, green;
};

/* Only GCC sees the hole, since it groups no `_Bool` with a byte. */
void falling_mixed_fields(unsigned char *restrict y, const struct lamp *restrict p,
                          const unsigned *restrict b, long n, unsigned d) {
#pragma loopsplit
  // note: its shape \(falling gapped load\) is not one that
  for (long i = 0; i < n; i++) y[i] = p[n - i].is_on + p[n - i].red + p[n - i].green + b[i] / d;
}
