// What people type, and macros that rename `inline`.
// clang-format off
#define LOOP for (int i = 0; i < n; i++) o[i] += i;

void punctuation(int *o, int n) {
#pragma loopsplit tile(8); unroll(2);
  // optimized: unrolled by 2
  LOOP
#  pragma   loopsplit /* why */ tile ( 0x10u ) // and why not
  // optimized: tiled by 16
  LOOP
#pragma loopsplit tile(8) \
                  unroll(4)
  // optimized: unrolled by 4
  LOOP
}

#define PRODUCE int t[64]; for (int i = 0; i < 64; i++) t[i] = x[i] * 3;
#define CONSUME for (int i = 0; i < 63; i++) o[i] = t[i] + t[i + 1];

#define inline __inline__
void respelt(int *restrict o, const int *x) {
  PRODUCE
#pragma loopsplit inline(t)
  // optimized: inlined 't'
  CONSUME
}

#undef inline
#define inline __attribute__((always_inline)) inline __attribute__((unused, section("hot")))
void with_attributes(int *restrict o, const int *x) {
  PRODUCE
#pragma loopsplit require inline(t)
  // optimized: inlined 't'
  CONSUME
}

#undef inline
#define inline
void erased(int *restrict o, const int *x) {
  PRODUCE
#pragma loopsplit __inline__(t)
  // optimized: inlined 't'
  CONSUME
}

#define tile 4
#define require
void other_words(int *o, int n) {
#pragma loopsplit unroll(tile)
  // optimized: unrolled by 4
  LOOP
// warning: a macro replaced the word 'require'
#pragma loopsplit require unroll(2)
  LOOP
// warning: '#pragma LOOPSPLIT' is ignored; did you mean '#pragma loopsplit'
#pragma LOOPSPLIT unroll(2)
  LOOP
#pragma
#pragma unrelated
}
