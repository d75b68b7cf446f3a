// A run that is split again, on a divisor of its remainder or on an unrelated one.
// rewrites: 4
#include "harness.h"

static unsigned a[256], b[256];

NOIPA void channels(unsigned *o, int lo, int hi, int d, int e) {
#pragma loopsplit require
  for (int i = lo; i < hi; i++) o[i] = a[i % d / e] * b[i % d];
}

NOIPA void unrelated(unsigned *o, int lo, int hi, int d, int e) {
#pragma loopsplit require
  for (int i = lo; i < hi; i++) o[i] += a[i / d] * b[i % e];
}

NOIPA void falling(unsigned *o, long lo, long hi, long d, long e) {
#pragma loopsplit require
  for (long i = lo; i < hi; i += 2) o[i] = a[i / d] - b[(hi - i) / e];
}

NOIPA void many(unsigned *o, int lo, int hi, int d, int e) {
#pragma loopsplit require
  for (int i = lo; i < hi; i++)
    o[i] = i * e / d + i * d / e + (i * e + 1) / (d + 1) + (i * e + 2) % (d + 2) + i * d % (e + 3) +
           i * d / (e + 4);
}

int main(void) {
  for (unsigned i = 0; i < 256; i++) a[i] = i * i + 1, b[i] = 3 * i + 7;
  EACH (int, d, 1, 5, 23, 24, 48, 100, 300) {
    EACH (int, e, 1, 2, 3, 15, 16, 17, 32, 90)
      EACH (int, lo, 0, 7)
        EACH (int, hi, 30, 241) {
          channels(out, lo, hi, d, e), flush();
          unrelated(out, lo, hi, d, e), flush();
          falling(out, lo, hi, d, e), flush();
          many(out, lo, hi, d, e), flush();
        }
    report("d", d);
  }
  return 0;
}
