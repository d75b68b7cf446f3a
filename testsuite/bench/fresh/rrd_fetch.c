/* Round-robin database: reads one data source for a range of rows out of a circular archive, in display
 * units. */
#include "../kernels/harness.h"

typedef struct {
  unsigned long row_cnt, cur_row, ds_cnt;
  const double *data;
} Archive;

#ifndef BY_HAND
KERNEL fetch(double *out, const Archive *rra, unsigned long ds, unsigned long skip, unsigned long rows,
             double scale) {
#pragma loopsplit
  for (unsigned long i = 0; i < rows; i++) {
    unsigned long row = (rra->cur_row + 1 + skip + i) % rra->row_cnt;
    out[i] = rra->data[row * rra->ds_cnt + ds] * scale;
  }
}
#else
KERNEL fetch(double *out, const Archive *rra, unsigned long ds, unsigned long skip, unsigned long rows,
             double scale) {
  if (rows == 0) return;
  unsigned long first = rra->cur_row + 1 + skip, row_cnt = rra->row_cnt, ds_cnt = rra->ds_cnt;
  const double *data = rra->data;
  if (first + rows < first) {
    for (unsigned long i = 0; i < rows; i++) out[i] = data[(first + i) % row_cnt * ds_cnt + ds] * scale;
    return;
  }
  for (unsigned long i = 0, row = first % row_cnt; i < rows; row = 0) {
    unsigned long run = row_cnt - row < rows - i ? row_cnt - row : rows - i;
#pragma GCC unroll 4
    for (unsigned long k = 0; k < run; k++) out[i + k] = data[(row + k) * ds_cnt + ds] * scale;
    i += run;
  }
}
#endif

int main(void) {
  unsigned long row_cnt = opaque(10080), ds_cnt = opaque(2), ds = opaque(1), skip = opaque(1440),
                rows = opaque(8640);
  double *data = random_bytes(row_cnt * ds_cnt * sizeof *data), *out = random_bytes(rows * sizeof *out);
  for (unsigned long i = 0; i < row_cnt * ds_cnt; i++) data[i] = next_random() / 300.0;
  Archive rra = {row_cnt, opaque(4321), ds_cnt, data};
  double scale = opaque(8);
  MEASURE(fetch(out, &rra, ds, skip, rows, scale), out, rows * sizeof *out);
}
