// The divisor, offset or bound lives in memory and changes in mid-loop, through an aliasing
// store, a byte store or a call.
// rewrites: 2
// falls-back: the arrays may overlap
#include "harness.h"

struct shape {
  int d, n, k;
};
struct shape global;
NOIPA void through_pointer(int *o, const int *d, const int *n, const int *k) {
#pragma loopsplit
  for (int i = 0; i < *n; i++) o[i] = (i + *k) / *d + (i + *k) % *d + 1;
}

NOIPA void through_bytes(unsigned char *bytes, const int *d, int n) {
#pragma loopsplit
  for (int i = 0; i < n; i++) bytes[i] = i % *d / 4 * (i % 4 == 0) + (i % 4 == 0);
}

NOIPA void poke(int i, int when) {
  if (i == when) global.d += 3, global.n -= 20, global.k++;
}

NOIPA void through_call(unsigned *o, int when) {
#pragma loopsplit
  for (int i = 0; i < global.n; i++) {
    int q = (i + global.k) / global.d;
    poke(i, when);
    o[i] = q * 100 + (i + global.k) % global.d;
  }
}

NOIPA void assigned(unsigned *o, int n, int d, int when) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    o[i] = i / d * 100 + i % d;
    if (i == when) d++, n--;
  }
}

int main(void) {
  int *cells = (int *)out;
  EACH (int, d, 1, 5, 32, 60) {
    for (int at = 0; at < 130; at++) {
      int n = 120, k = 2;
      cells[at] = d, SLOW_IF(at < n, through_pointer(cells, cells + at, &n, &k)), flush();
      cells[at] = n, SLOW_IF(at < n, through_pointer(cells, &d, cells + at, &k)), flush();
      cells[at] = k, SLOW_IF(at < n, through_pointer(cells, &d, &n, cells + at)), flush();
      cells[at] = d, SLOW_IF(4 * at < 500, through_bytes((unsigned char *)cells, cells + at, 500)), flush();
      global = (struct shape){d, 200, 0}, through_call(out, at), flush();
      assigned(out, 200, d, at), flush();
    }
    report("d", d);
  }
  return 0;
}
