// Loops over the dimensions of a tensor, whose digits pass through an array, and a chain of eight divisors.
// Shapes have ones and runs of every length. The array's last digits are read after the loop.
// rewrites: 8
#include "harness.h"

NOIPA void cleared(unsigned *restrict o, const int *shape, const int *stride, int rank, int n) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) {
    int digits[4] = {0}, rest = i, at = 0;
    for (int k = rank - 1; k >= 0; k--) digits[k] = rest % shape[k], rest /= shape[k];
    for (int k = 0; k < 4; k++) at += digits[k] * stride[k];
    o[i] = at;
  }
}

NOIPA void flipped(unsigned *restrict o, const int *shape, const int *stride, int rank, int n) {
  int digits[4] = {0};
#pragma loopsplit require
  for (int i = 0; i < n; i++) {
    int rest = i, at = 0;
    for (int k = rank - 1; k >= 0; k--) digits[k] = rest % shape[k], rest /= shape[k];
    for (int k = 0; k < rank; k++)
      if (stride[k] & 1) digits[k] = shape[k] - 1 - digits[k];
    for (int k = 0; k < rank; k++) at = at * shape[k] + digits[k];
    o[i] = at;
  }
  for (int k = 0; k < 4; k++) put(digits[k]);
}

// Where `axis` is past the rank, its digit grows from one iteration to the next.
NOIPA void shifted(unsigned *restrict o, const int *shape, const int *stride, int rank, int axis, int n) {
  int digits[4] = {0};
#pragma loopsplit require
  for (int i = 0; i < n; i++) {
    int rest = i, at = 0;
    for (int k = rank - 1; k >= 0; k--) digits[k] = rest % shape[k], rest /= shape[k];
    digits[axis] += 3;
    for (int k = 0; k < 4; k++) at += digits[k] * stride[k];
    o[i] = at;
  }
  for (int k = 0; k < 4; k++) put(digits[k]);
}

NOIPA void padded(unsigned *restrict o, const int *shape, const int *stride, int rank, int n) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) {
    int rest = i, at = 0, inside = 1;
    for (int k = rank - 1; k >= 0; k--) {
      int digit = rest % shape[k] - 1;
      rest /= shape[k];
      if (digit < 0 || digit >= shape[k] - 2) inside = 0;
      at += digit * stride[k];
    }
    o[i] = inside ? at : -1;
  }
}

NOIPA void reflected(unsigned *restrict o, const int *shape, const int *stride, int rank, int n) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) {
    int rest = i, at = 0;
    for (int k = rank - 1; k >= 0; k--) {
      int digit = abs(rest % shape[k] - 2), last = shape[k] - 4;
      rest /= shape[k];
      at += (digit > last ? 2 * last - digit : digit) * stride[k];
    }
    o[i] = at;
  }
}

NOIPA void left_early(unsigned *restrict o, const int *shape, const int *stride, int rank, int n) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) {
    int rest = i, at = 0, k;
    for (k = rank - 1; k >= 0; k--) {
      int digit = rest % shape[k] - 1;
      rest /= shape[k];
      if (digit < 0 || digit >= shape[k] - 2) break;
      at += digit * stride[k];
    }
    if (at == 77) return;
    o[i] = k < 0 ? at : k;
  }
}

NOIPA __attribute__((pure)) unsigned encode(const int *digits, int rank) {
  return rank ? 100 * encode(digits, rank - 1) + digits[rank - 1] : 0;
}

// The call reads the digits, so each iteration must store them.
NOIPA void read_by_call(unsigned *restrict o, const int *shape, int rank, int n) {
  int digits[4];
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    for (int k = rank - 1, rest = i; k >= 0; k--) digits[k] = rest % shape[k], rest /= shape[k];
    o[i] = encode(digits, rank);
  }
}

NOIPA void capped(unsigned *restrict o, const int *shape, const int *stride, int rank, int n) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) {
    int rest = i, at = 0, inside = 1;
    for (int k = 0; k < 4 && k != rank; k++) {
      inside &= rest % shape[k] != 2;
      at += rest % shape[k] * stride[k], rest /= shape[k];
    }
    o[i] = 2 * at + inside;
  }
}

#define DIGIT(k) at += rest % shape[k] * stride[(k)&3], rest /= shape[k]
NOIPA void written_out(unsigned *restrict o, const int *shape, const int *stride, int n) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) {
    int rest = i, at = 0;
    DIGIT(0), DIGIT(1), DIGIT(2), DIGIT(3), DIGIT(4), DIGIT(5), DIGIT(6), DIGIT(7);
    o[i] = at;
  }
}

int main(void) {
  static const int strides[][4] = {{100, 10, 1, 0}, {0, -7, 0, 1}, {1, 3, 5, 9}};
  EACH (int, first, 1, 2, 3, 7, 40)
    EACH (int, second, 1, 2, 5, 31) {
      int shape[8] = {first, second, 3, first, 1, 2, second, 2};
      for (int s = 0; s < 3; s++)
        EACH (int, n, 0, 1, 130, 256) {
          for (int rank = 1; rank <= 4; rank++) {
            cleared(out, shape, strides[s], rank, n), flush();
            flipped(out, shape, strides[s], rank, n), flush();
            for (int axis = 0; axis < 4; axis++) shifted(out, shape, strides[s], rank, axis, n), flush();
            read_by_call(out, shape, rank, n), flush();
            capped(out, shape, strides[s], rank, n), flush();
            padded(out, shape, strides[s], rank, n), flush();
            reflected(out, shape, strides[s], rank, n), flush();
            left_early(out, shape, strides[s], rank, n), flush();
          }
          written_out(out, shape, strides[s], n), flush();
        }
      report("shape", first * 100 + second);
    }
  return 0;
}
