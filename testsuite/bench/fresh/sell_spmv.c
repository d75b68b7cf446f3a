/* Sparse matrices: y = A x in sliced ELLPACK format, row by row, with a run-time slice height. */
#include "../kernels/harness.h"

typedef struct {
  int rows, height;
  const int *slice_start, *slice_width, *col;
  const double *val;
} Sell;

#ifndef BY_HAND
KERNEL spmv(double *restrict y, const Sell *A, const double *x) {
#pragma loopsplit
  for (int row = 0; row < A->rows; row++) {
    int slice = row / A->height, lane = row % A->height;
    double sum = 0;
    for (int k = 0; k < A->slice_width[slice]; k++) {
      int at = A->slice_start[slice] + k * A->height + lane;
      sum += A->val[at] * x[A->col[at]];
    }
    y[row] = sum;
  }
}
#else
static inline void lanes(double *restrict y, const Sell *A, const double *x, int slice, int lane, int count) {
  double sum[4] = {0};
  for (long k = 0; k < A->slice_width[slice]; k++) {
    long at = A->slice_start[slice] + k * A->height + lane;
    for (int l = 0; l < count; l++) sum[l] += A->val[at + l] * x[A->col[at + l]];
  }
  for (int l = 0; l < count; l++) y[l] = sum[l];
}

KERNEL spmv(double *restrict y, const Sell *A, const double *x) {
  int rows = A->rows;
  if (rows <= 0) return;
  int height = A->height;
  if (height <= 0) {
    for (int row = 0; row < rows; row++) lanes(y + row, A, x, row / height, row % height, 1);
    return;
  }
  for (int row = 0, slice = 0; row < rows; slice++) {
    int count = rows - row < height ? rows - row : height, lane = 0;
    for (; count - lane >= 4; lane += 4) lanes(y + row + lane, A, x, slice, lane, 4);
    for (; lane < count; lane++) lanes(y + row + lane, A, x, slice, lane, 1);
    row += count;
  }
}
#endif

int main(void) {
  int rows = opaque(3001), height = opaque(32), slices = (rows + height - 1) / height, total = 0;
  int *start = random_bytes(slices * sizeof *start), *width = random_bytes(slices * sizeof *width);
  for (int s = 0; s < slices; s++)
    start[s] = total, width[s] = 5 + next_random() % 3, total += width[s] * height;
  int *col = random_bytes(total * sizeof *col);
  double *val = random_bytes(total * sizeof *val), *x = random_bytes(rows * sizeof *x),
         *y = random_bytes(rows * sizeof *y);
  for (int k = 0; k < total; k++) col[k] = next_random() % rows, val[k] = next_random() / 16777216.0;
  for (int i = 0; i < rows; i++) x[i] = next_random() / 16777216.0;
  Sell A = {rows, height, start, width, col, val};
  MEASURE(spmv(y, &A, x), y, rows * sizeof *y);
}
