// Words in a byte buffer that lie closer than their size. No table may total them apart, and unroll-and-jam
// must not reorder the rows that update them.
// rewrites: 3
// remarks: 1 tabulated
// prints: c800c800c800
#include "harness.h"
#include <string.h>

static inline void add_word(unsigned char *at, uint32_t term) {
  uint32_t word;
  memcpy(&word, at, sizeof word);
  word += term;
  memcpy(at, &word, sizeof word);
}

NOIPA void by_place(unsigned char *restrict state, const uint32_t *restrict x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) add_word(state + i % d, x[i]);
}

NOIPA void whole_words(unsigned char *restrict state, const uint32_t *restrict x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) add_word(state + 1 + i % d * sizeof *x, x[i]);
}

NOIPA void by_row(unsigned char *restrict state, const uint32_t *restrict x, int rows, int n, int d) {
#pragma loopsplit
  for (int p = 0; p < rows; p++)
    for (int i = 0; i < n; i++) add_word(state + i / d, x[p * n + i]);
}

int main(void) {
  static uint32_t x[4000];
  unsigned char *state = (unsigned char *)out;
  for (int i = 0; i < 1000; i++) x[i] = i % 5 % 2 ? 0 : 1;
  by_place(state, x, 1000, 5);
  for (int i = 0; i < 6; i++) printf("%02x", state[i]);
  puts("");
  for (unsigned i = 0; i < 4000; i++) x[i] = i * 2654435761U;
  EACH (int, d, 1, 2, 5, 9) {
    by_place(state, x, 1000, d), flush();
    whole_words(state, x, 1000, d), flush();
    by_row(state, x, 4, 1000, d), flush();
    report("d", d);
  }
}
