// An address is a sum of several pointers. Only one of them says which object is meant.
// rewrites: 4
#include "harness.h"
#include <stdlib.h>

NOIPA unsigned into_local(const char *base, const char *a, const char *end, int d) {
  char z[256] = {0};
#pragma loopsplit
  for (const char *p = a; p < end; p++) z[p - base] = (char)(*p + (p - base) / d);
  return z[9] + z[40] * 256u;
}

NOIPA unsigned into_heap(const char *base, const char *a, int n, int d) {
  char *z = calloc(256, 1);
#pragma loopsplit
  for (int i = 0; i < n; i++) z[a - base + i] = (char)(i / d + 1);
  unsigned result = z[9] + z[40] * 256u;
  free(z);
  return result;
}

NOIPA unsigned restricted(char *restrict z, const char *restrict base, const char *a, long n, long d) {
  z[20] = 1;
#pragma loopsplit
  for (long i = 0; i < n; i++) z[a - base + i] = (char)(i % d + 2);
  return z[20];
}

/* The last tile starts a fixed distance before `end`, but in the output. */
NOIPA void up_to_end(char *to, int seed) {
  char from[128];
  for (int i = 0; i < 128; i++) from[i] = (char)(i ^ seed);
  const char *end = from + 53;
  if (seed & 1) put(1), end = from + 93;
#pragma loopsplit tile(16) tail(overlap)
  for (const char *at = from; at != end; at++) *to++ = (char)(*at + 1);
}

int main(void) {
  static char text[256];
  for (int i = 0; i < 256; i++) text[i] = (char)(i % 50);
  EACH (int, d, 1, 3, 16, 40) {
    put(into_local(text, text + 5, text + 100, d));
    put(into_heap(text, text + 5, 100, d));
    put(restricted((char *)out, text, text + 5, 100, d)), flush();
    up_to_end((char *)out, d), flush();
    report("d", d);
  }
  return 0;
}
