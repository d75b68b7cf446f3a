/* Sequence alignment: turns the score rows of a striped (Farrar) Smith-Waterman into query order. */
#include "../kernels/harness.h"

enum { LANES = 8 };

#ifndef BY_HAND
KERNEL unstripe(int *table, const int16_t *striped, int ref_len, int query_len, int bias) {
  int seg_len = (query_len + LANES - 1) / LANES;
  for (int j = 0; j < ref_len; j++) {
    const int16_t *h = striped + j * seg_len * LANES;
#pragma loopsplit
    for (int i = 0; i < query_len; i++)
      table[j * query_len + i] = h[i % seg_len * LANES + i / seg_len] - bias;
  }
}
#else
KERNEL unstripe(int *table, const int16_t *striped, int ref_len, int query_len, int bias) {
  if (query_len <= 0) return;
  int seg_len = (query_len + LANES - 1) / LANES;
  for (int j = 0; j < ref_len; j++) {
    const int16_t *h = striped + j * seg_len * LANES;
    int *row = table + j * query_len;
    /* The first segments have a score in every lane: one transpose. */
    long full = query_len - (LANES - 1) * seg_len;
    if (full < 0) full = 0;
#pragma GCC ivdep
    for (long s = 0; s < full; s++)
      for (long lane = 0; lane < LANES; lane++) row[lane * seg_len + s] = h[s * LANES + lane] - bias;
    for (long s = full; s < seg_len; s++)
      for (long lane = 0, i = s; i < query_len; lane++, i += seg_len) row[i] = h[s * LANES + lane] - bias;
  }
}
#endif

int main(void) {
  int ref_len = opaque(64), query_len = opaque(347), bias = opaque(4);
  int16_t *striped = random_bytes(ref_len * (query_len + LANES) * sizeof *striped);
  size_t size = ref_len * query_len * sizeof(int);
  int *table = random_bytes(size);
  MEASURE(unstripe(table, striped, ref_len, query_len, bias), table, size);
}
