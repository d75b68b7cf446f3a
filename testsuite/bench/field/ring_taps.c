/* Mixes a signal with a few delayed copies of itself from a ring whose cursor lives in a struct. */
#include "../kernels/harness.h"

struct line {
  int head, taps;
  double *ring;
  float weight[8];
  long lag[8], size;
};

KERNEL mix(struct line *l, const int32_t *in, int32_t *out, size_t n) {
#pragma loopsplit
  while (n--) {
    double dry = *in++, wet = dry;
    for (int t = 0; t < l->taps; t++) {
#ifndef BY_HAND
      wet += l->weight[t] * l->ring[(l->head + l->size - l->lag[t]) % l->size];
#else
      long at = l->head + l->size - l->lag[t];
      if (at >= l->size) at -= l->size;
      if ((unsigned long)at >= (unsigned long)l->size)
        at = (l->head + l->size - l->lag[t]) % l->size; /* never, but exact */
      wet += l->weight[t] * l->ring[at];
#endif
    }
    *out++ = (int32_t)wet;
    l->ring[l->head] = dry;
#ifndef BY_HAND
    l->head = (l->head + 1) % l->size;
#else
    long next = l->head + 1;
    l->head = (unsigned long)next < (unsigned long)l->size ? next : next % l->size;
#endif
  }
}

int main(void) {
  int n = opaque(8192);
  struct line l = {
      0, opaque(2), (double *)calloc(3000, sizeof(double)), {0.5f, 0.25f}, {1100, 3000}, opaque(3000)};
  int32_t *in = (int32_t *)random_bytes(n * 4), *out = (int32_t *)random_bytes(n * 4);
  for (int i = 0; i < n; i++) in[i] >>= 8;
  MEASURE(mix(&l, in, out, n), out, n * 4);
}

// limit: l->ring[(l->head + l->size - l->lag[t]) % l->size] => l->ring[l->lag[t] - 1]
// limit: (l->head + 1) % l->size => (l->head + 1) & 1023
