// The upper word of a product of shorts keeps its sign where both factors have just changed theirs.
// rewrites: 4
#include "harness.h"

NOIPA void offset(int8_t *restrict o, const int8_t *a, int n, int8_t k, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = (int8_t)((a[i] + k) / d);
}

NOIPA void difference(int16_t *restrict o, const uint16_t *a, int n, int k, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = (int16_t)((int16_t)(a[i] - k) % d);
}

NOIPA void magnitude(uint16_t *restrict o, const int16_t *a, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = (uint16_t)((uint16_t)(a[i] >> 1) / d);
}

NOIPA void gain(int16_t *restrict o, const uint16_t *a, const uint16_t *by, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++)
    o[i] = (int16_t)((int)((unsigned)(int16_t)a[i] * (unsigned)(int16_t)(by[i / d] + 1)) >> 16);
}

static void put_all(const uint16_t *values) {
  for (int i = 0; i < 256; i++) put(values[i]);
}

int main(void) {
  uint16_t in[256], o[256] = {0};
  for (int i = 0; i < 256; i++) in[i] = (uint16_t)(i * 40503u);
  EACH (int, d, 1, 3, 7, 64, 100) {
    offset((int8_t *)o, (const int8_t *)in, 256, -5, d), put_all(o);
    difference((int16_t *)o, in, 256, 77, d), put_all(o);
    magnitude(o, (const int16_t *)in, 256, d), put_all(o);
    gain((int16_t *)o, in, in, 256, d), put_all(o);
    report("d", d);
  }
  return 0;
}
