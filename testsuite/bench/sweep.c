/* Usage: sweep ROW DIVISOR. Quotient and remainder both index a table. With -DNO_DIVISION the loop
   has the same stream of loads and stores and no division, which is the limit. */
#include "kernels/harness.h"

enum { ELEMENTS = 20000, TABLE = 2048 };

KERNEL weigh(const float *x, const float *by_group, const float *by_place, float *y, int rows, int row,
             int d) {
#pragma loopsplit
  for (int p = 0; p < rows; p++)
    for (int c = 0; c < row; c++)
#ifdef NO_DIVISION
      y[p * row + c] = x[p * row + c] * by_group[d] + by_place[c];
#else
      y[p * row + c] = x[p * row + c] * by_group[c / d] + by_place[c % d];
#endif
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  int row = (int)strtol(argv[1], NULL, 10), d = (int)strtol(argv[2], NULL, 10);
  float *x = random_floats(ELEMENTS), *y = random_floats(ELEMENTS), *by_group = random_floats(TABLE),
        *by_place = random_floats(TABLE);
  MEASURE(weigh(x, by_group, by_place, y, ELEMENTS / row, row, d), y, ELEMENTS * sizeof *y);
}
