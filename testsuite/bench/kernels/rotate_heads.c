/* Rotates adjacent pairs of each token vector in place; the table of cosine and
   sine pairs restarts at every head, and the loop advances by two. */
#include "harness.h"

/* GCC 12 fuses the products of the split by hand, despite -ffp-contract=off. */
#if defined(BY_HAND) && defined(__FMA__)
#pragma GCC target("no-fma,no-avx512f")
#endif

KERNEL kernel(float *vectors, const float *turns, int tokens, int width, int head) {
#pragma loopsplit
  for (int t = 0; t < tokens; t++) {
    float *v = vectors + t * width;
    const float *turn = turns + t * head;
#ifndef BY_HAND
    for (int i = 0; i < width; i += 2) {
      int within = i % head;
      float c = turn[within], s = turn[within + 1];
      float re = v[i], im = v[i + 1];
      v[i] = c * re - s * im;
      v[i + 1] = s * re + c * im;
    }
#else  /* BY_HAND */
    for (int b = 0; b < width; b += head)
      for (int r = 0; r < head; r += 2) {
        int i = b + r;
        float c = turn[r], s = turn[r + 1], re = v[i], im = v[i + 1];
        v[i] = c * re - s * im;
        v[i + 1] = s * re + c * im;
      }
#endif /* BY_HAND */
  }
}

int main(void) {
  enum { TOKENS = 160, WIDTH = 288, HEAD = 48 };
  static float vectors[TOKENS * WIDTH], turns[TOKENS * HEAD];
  fill_floats(vectors, TOKENS * WIDTH);

  for (int i = 0; i < TOKENS * HEAD; i++)
    turns[i] = i % 2 ? 0.6f : 0.8f; /* Repeated turns keep their size. */
  MEASURE(kernel(vectors, turns, TOKENS, WIDTH, HEAD), vectors, sizeof vectors);
}

// limit: i % head => 0
