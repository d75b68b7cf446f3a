/* Adds a broadcast tensor to a range of rows of a 4-D tensor; each row number is
   split into three coordinates by dividing and subtracting. */
#include "harness.h"

struct tensor {
  int64_t extent[4], step[4];
  float *data;
};

static inline float *row_of(const struct tensor *t, int64_t a, int64_t b, int64_t c) {
  return t->data + a * t->step[1] + b * t->step[2] + c * t->step[3];
}

KERNEL kernel(const struct tensor *out, const struct tensor *lhs, const struct tensor *rhs, int64_t first,
              int64_t last) {
  const int64_t length = lhs->extent[0], na = lhs->extent[1], nb = lhs->extent[2];
  const int64_t ra = rhs->extent[1], rb = rhs->extent[2], rc = rhs->extent[3];
#pragma loopsplit
  for (int64_t row = first; row < last; row++) {
    int64_t c = row / (na * nb);
    int64_t b = (row - c * nb * na) / na;
    int64_t a = row - c * nb * na - b * na;
    float *z = row_of(out, a, b, c);
    const float *x = row_of(lhs, a, b, c), *y = row_of(rhs, a % ra, b % rb, c % rc);
    for (int64_t i = 0; i < length; i++) z[i] = x[i] + y[i];
  }
}

int main(void) {
  enum { LENGTH = 16, NA = 49, NB = 12, NC = 4, ROWS = NA * NB * NC };
  static float x[ROWS * LENGTH], z[ROWS * LENGTH], y[NB * LENGTH];
  struct tensor lhs = {{LENGTH, NA, NB, NC}, {1, LENGTH, LENGTH * NA, LENGTH * NA * NB}, x};
  struct tensor rhs = {{LENGTH, 1, NB, 1}, {1, LENGTH, LENGTH, LENGTH * NB}, y};
  struct tensor out = lhs;
  out.data = z;
  fill_floats(x, ROWS * LENGTH);
  fill_floats(y, NB * LENGTH);

  MEASURE(for (int part = 0; part < 5; part++)
              kernel(&out, &lhs, &rhs, ROWS * part / 5, ROWS * (part + 1) / 5),
          z, sizeof z);
}

// limit: row / (na * nb) => 0
// limit: (row - c * nb * na) / na => 0
// limit: a % ra, b % rb, c % rc => 0, 0, 0
