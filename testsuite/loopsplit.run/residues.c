// Modular arithmetic in lanes, with moduli on both sides of the limit and data that are not all residues.
// rewrites: 11
// remarks: 10 replaced .* with modular arithmetic in lanes
#include "harness.h"

enum { N = 70 };

#define LOOP _Pragma("loopsplit") for (int i = 0; i < n; i++)

NOIPA void product(uint32_t *o, const uint32_t *a, const uint32_t *b, uint32_t q, int n) {
  LOOP o[i] = (uint64_t)a[i] * b[i] % q;
}

NOIPA void accumulate(uint64_t *restrict o, const uint64_t *a, uint64_t w, uint64_t q, int n) {
  LOOP o[i] = (o[i] + w * a[i]) % q;
}

NOIPA void butterflies(uint32_t *a, int half, uint32_t w, uint32_t q, int n) {
  LOOP {
    uint32_t t = (uint64_t)w * a[i + half] % q;
    a[i + half] = (a[i] + q - t) % q;
    a[i] = (a[i] + t) % q;
  }
}

/* What it stores is no residue, and it reads that again. */
NOIPA void outgrowing(uint32_t *a, const uint32_t *restrict b, uint32_t q, int n) {
  LOOP a[i + 4] = (a[i] + b[i]) % q + 3 * q;
}

/* The total feeds another remainder, which then turns out not to need it. */
NOIPA uint32_t cancelled_total(uint32_t *o, const uint32_t *restrict a, const uint32_t *restrict b,
                               uint32_t s, uint32_t q, int n) {
  LOOP {
    s = (s + a[i]) % q;
    o[i] = ((int64_t)s * q + (int64_t)a[i] * b[i]) % q;
  }
  return s;
}

/* Each sum reads the one before, which a scan has not seen. */
NOIPA void chain(uint32_t *o, const uint32_t *a, const uint32_t *b, uint32_t q, int n) {
  LOOP o[i] = (a[i] + b[i]) % q;
}

NOIPA void difference(int16_t *restrict o, const int16_t *a, const int16_t *b, int q, int n) {
  LOOP o[i] = ((a[i] - b[i]) % q + q) % q;
}

NOIPA void signed_product(int *restrict o, const int *a, int w, int q, int n) {
  LOOP o[i] = (int64_t)a[i] * w % q;
}

NOIPA void short_product(uint16_t *restrict o, const uint16_t *a, const uint16_t *b, uint32_t q, int n) {
  LOOP o[i] = (uint32_t)a[i] * b[i] % q;
}

NOIPA uint32_t dot(const uint32_t *a, const uint32_t *b, uint32_t s, uint32_t q, int n) {
  LOOP s = (s + (uint64_t)a[i] * b[i]) % q;
  return s;
}

NOIPA uint32_t wrapping_dot(const uint32_t *a, const uint32_t *b, uint32_t s, uint32_t q, int n) {
  LOOP s = (s + a[i] * b[i]) % q;
  return s;
}

NOIPA int64_t reduced_dot(const int *a, const int *b, int64_t s, int64_t q, int n) {
  LOOP s = (s + (int64_t)a[i] * b[i] % q) % q;
  return s;
}

static uint32_t a[2 * N], b[N];
static uint64_t wide[2][N];
static uint16_t narrow[3][N];

/* From `stray` on, every ninth value is not a residue. */
static void fill(uint32_t q, int stray) {
  const uint32_t edges[] = {0, 1, q - 1, q / 2, q - 1, q - 1, q / 3};
  const uint32_t strays[] = {q, UINT32_MAX, 1U << 31};
  for (int i = 0; i < 2 * N; i++) a[i] = (i >= stray && i % 9 == 0 ? strays[i / 9 % 3] : edges[i % 7] % q);
  for (int i = 0; i < N; i++) {
    b[i] = edges[i / 3 % 7] % q;
    wide[0][i] = b[i], wide[1][i] = a[i] == UINT32_MAX ? UINT64_MAX : a[i];
    narrow[1][i] = (uint16_t)a[i], narrow[2][i] = (uint16_t)b[i];
  }
}

static void put_all(void) {
  for (int i = 0; i < N; i++) put(a[i]), put(a[N + i]), put(wide[0][i]), put(narrow[0][i]);
  flush();
}

int main(void) {
  EACH (uint32_t, q, 1, 2, 3329, 32768, 32769, 65536, 65537, 998244353, INT32_MAX, 1U << 31, (1U << 31) + 1,
        UINT32_MAX - 4) {
    EACH (int, stray, 0, 30, 1000)
      EACH (int, n, 0, 1, 9, 64, N)
        EACH (uint32_t, w, 0, q - 1, q, UINT32_MAX) {
          fill(q, stray);
          put(dot(a, b, w, q, n)), put(wrapping_dot(a, b, w, q, n));
          put((uint64_t)reduced_dot((int *)a, (int *)b, (int)w, q, n));
          product(out, a, b, q, n), accumulate(wide[0], wide[1], w, q, n);
          short_product(narrow[0], narrow[1], narrow[2], q, n), put_all();
          if (q < 1U << 30)
            difference((int16_t *)narrow[0], (int16_t *)narrow[1], (int16_t *)narrow[2], (int)q, n);
          signed_product((int *)out, (int *)a, (int)w, (int)q, n), put_all();
          if (q < 1U << 30) put(cancelled_total(out, a + 1, b, w, q, n)), put_all();
          butterflies(a, n, w, q, n), butterflies(a, 3, w, q, n), put_all();
          fill(q, stray), outgrowing(a, b, q, n), put_all();
          chain(a + !w, a, b, q, n), put_all();
        }
    report("modulus", q);
  }
}
