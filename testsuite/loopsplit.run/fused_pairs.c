// Alternating sums and differences of products stay unfused under -ffp-contract=off.
// rewrites: 2
// fused: left, since plain GCC has instructions of their own for such pairs
#include "harness.h"

#define ROTATE(T)                                                                                            \
  NOIPA void rotate_##T(T *restrict v, const T *restrict turn, int n, int d) {                               \
    _Pragma("loopsplit") for (int i = 0; i < n; i += 2) {                                                    \
      T c = turn[i % d], s = turn[i % d + 1], a = v[i], b = v[i + 1];                                        \
      v[i] = a * c - b * s, v[i + 1] = a * s + b * c;                                                        \
    }                                                                                                        \
  }                                                                                                          \
  static void try_##T(int d) {                                                                               \
    T v[256], turn[64];                                                                                      \
    for (int i = 0; i < 256; i++) v[i] = (T)1 / (T)(i + 3), turn[i % 64] = (T)7 / (T)(i + 11);               \
    rotate_##T(v, turn, 256, d);                                                                             \
    for (size_t i = 0; i < sizeof v; i++) put(((unsigned char *)v)[i]);                                      \
    report(#T, d);                                                                                           \
  }

ROTATE(float)
ROTATE(double)

int main(void) {
  EACH (int, d, 2, 4, 6, 8, 48, 64) try_float(d), try_double(d);
}
