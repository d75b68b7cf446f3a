// flags: -march=x86-64-v4 -mprefer-vector-width=512
// A group of 16 bytes is SIMD beside vectors of 64.
// needs-avx2: yes
// final-has: vector\(64\) unsigned char
// final-has: vector\(16\) unsigned char|MASK_LOAD
void mix(unsigned char *y, const unsigned char *keys, const unsigned char *x, int n, int d) {
#pragma loopsplit expect(1000000)
  for (int i = 0; i < n; i++) y[i] += x[i] > 9 ? keys[i / d] : 0;
}
