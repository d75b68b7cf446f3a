// GCC 12 crashes on a gather whose offset, here a quotient, is also data for a group of stores.
// rewritten-lines: 1
#define ROUNDS_DOWN(a, b) ((a) % (b) != 0 && ((a) < 0) != ((b) < 0))

void mix(unsigned *restrict o, const unsigned *t, int lo, int hi, int from) {
  int n = 0;
#pragma loopsplit
  for (int i = lo; i <= hi; i++, n++)
    if (i >= from) {
      int q = i / -3 - ROUNDS_DOWN(i, -3);
      int r = i % -3 + (ROUNDS_DOWN(i, -3) ? -3 : 0);
      o[n] = (unsigned)q + 3u * (unsigned)r;
      o[r] ^= t[n] + n;
      o[n] += t[q] * t[r];
    }
}
