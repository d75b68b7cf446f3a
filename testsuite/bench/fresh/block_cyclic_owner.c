/* Distributed linear algebra: owner rank and local offset of each sparse entry in a 2-D block-cyclic layout.
 */
#include "../kernels/harness.h"

typedef struct {
  int mb, nb, nprow, npcol, lld;
} Desc;

#ifndef BY_HAND
KERNEL locate(int *restrict owner, int *restrict local, const int *row, const int *col, int nnz,
              const Desc *d) {
#pragma loopsplit
  for (int k = 0; k < nnz; k++) {
    int ib = row[k] / d->mb, jb = col[k] / d->nb;
    int il = ib / d->nprow * d->mb + row[k] % d->mb;
    int jl = jb / d->npcol * d->nb + col[k] % d->nb;
    owner[k] = ib % d->nprow * d->npcol + jb % d->npcol;
    local[k] = il + jl * d->lld;
  }
}
#else
/* A little above 1/d in size, so that (int)(a * inverse(d)) == a / d for every int a. */
static inline double inverse(int d) { return (1 + 0x1p-48) / d; }

KERNEL locate(int *restrict owner, int *restrict local, const int *row, const int *col, int nnz,
              const Desc *d) {
  if (nnz <= 0) return;
  int mb = d->mb, nb = d->nb, nprow = d->nprow, npcol = d->npcol, lld = d->lld;
  double imb = inverse(mb), inb = inverse(nb), ipr = inverse(nprow), ipc = inverse(npcol);
  for (int k = 0; k < nnz; k++) {
    int ib = (int)(row[k] * imb), jb = (int)(col[k] * inb);
    int ic = (int)(ib * ipr), jc = (int)(jb * ipc);
    int il = ic * mb + (row[k] - ib * mb), jl = jc * nb + (col[k] - jb * nb);
    owner[k] = (ib - ic * nprow) * npcol + (jb - jc * npcol);
    local[k] = il + jl * lld;
  }
}
#endif

int main(void) {
  int nnz = opaque(6000), order = opaque(20000);
  Desc d = {opaque(48), opaque(48), opaque(3), opaque(4), opaque(6672)};
  int *row = random_bytes(nnz * sizeof *row), *col = random_bytes(nnz * sizeof *col);
  int *out = random_bytes(2 * nnz * sizeof *out);
  for (int k = 0; k < nnz; k++) row[k] = next_random() % order, col[k] = next_random() % order;
  MEASURE(locate(out, out + nnz, row, col, nnz, &d), out, 2 * nnz * sizeof *out);
}
