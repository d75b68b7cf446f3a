// clang-format off
#include <loopsplit.h>
#define FOUR (2 * 2)
#define LOOP for (int i = 0; i < n; i++) o[i] = i / d;
int global;
// error: inside a function
#pragma loopsplit

void f(int *o, int n, int d) {
// error: unknown clause 'tiel'; did you mean 'tile'
#pragma loopsplit tiel(4)
  LOOP
// error: unknown clause 'Require'; did you mean 'require'
#pragma loopsplit Require
  LOOP
// error: 'only' needs 'expect'
#pragma loopsplit only
  LOOP
// error: expected '\)' to close 'tile'
#pragma loopsplit tile(4
  LOOP
// error: expected '\(' after 'unroll'
#pragma loopsplit unroll 4
  LOOP
// error: positive number, not 0
#pragma loopsplit tile(0)
  LOOP
// error: positive number, not -4
#pragma loopsplit unroll(-FOUR)
  LOOP
// error: whole number
#pragma loopsplit tile(2.5)
  LOOP
// error: 'n' is known only at run time
#pragma loopsplit tile(n)
  LOOP
// error: the limit is 64
#pragma loopsplit unroll(65)
  LOOP
// error: too large
#pragma loopsplit tile(9999999999999)
  LOOP
// error: needs a number
#pragma loopsplit expect()
  LOOP
// error: at most 8 divisors
#pragma loopsplit expect(1, 2, 3, 4, 5, 6, 7, 8, 9)
  LOOP
// error: 'off' conflicts
#pragma loopsplit off require
  LOOP
// error: given twice
#pragma loopsplit tile(4) tile(8)
  LOOP
// error: not 'gaurd'; did you mean 'guard'
#pragma loopsplit tail(gaurd)
  LOOP
// error: takes no argument
#pragma loopsplit rotate(1)
  LOOP
// error: expected a clause before
#pragma loopsplit "%n%s"
  LOOP
// error: conflicts with 'inline\(t\)'
#pragma loopsplit registers(t) inline(t)
  LOOP
// error: unknown array
#pragma loopsplit registers(nothing)
  LOOP
// error: must be followed by
#pragma loopsplit
  global = 1;
  LOOP
// error: must be followed by
#pragma loopsplit
  if (n) LOOP
  for (int i = 0; i < n; i++) {
// error: 'cut' must stand in the body
#pragma loopsplit cut
    o[i] = 0;
  }
#pragma loopsplit rotate
  for (int i = 0; i < n; i++) {
#pragma loopsplit cut
    o[i] = 0;
// error: only one 'cut'
#pragma loopsplit cut
  }
// error: must be followed by
#pragma loopsplit
}

void factors(int *o, int n, int d) {
  const int copy = n, itself = itself;
  const float ratio = 2;
  int variable[n];
// error: 'tile' needs an integer constant, but 'global' is known only at run time
#pragma loopsplit tile(2 * global)
  LOOP
// error: 'copy' is known only at run time
#pragma loopsplit expect(4, copy)
  LOOP
// error: 'itself' is known only at run time
#pragma loopsplit tile(itself)
  LOOP
// error: 'WIDTH' is not declared
#pragma loopsplit tile(WIDTH)
  LOOP
// error: 'ratio' is not an integer
#pragma loopsplit unroll(ratio)
  LOOP
// error: cannot call 'f'
#pragma loopsplit unroll(f(o, 1, 2))
  LOOP
// error: 'f' is a function
#pragma loopsplit unroll(f)
  LOOP
// error: 'int' is a type
#pragma loopsplit unroll(int)
  LOOP
// error: 'variable' has no constant size
#pragma loopsplit tile(sizeof variable)
  LOOP
// error: 'struct unknown' has no constant size
#pragma loopsplit tile(sizeof(struct unknown))
  LOOP
// error: 'o->size' is not valid here
#pragma loopsplit tile(sizeof(o->size))
  LOOP
// error: 'n\*d' is too complex
#pragma loopsplit tile(sizeof(n * d))
  LOOP
// error: not a number
#pragma loopsplit tile(sizeof 1L)
  LOOP
// error: a cast only to 'int'
#pragma loopsplit tile((char)300)
  LOOP
// error: without quotes
#pragma loopsplit tile("8")
  LOOP
}

void stacked(int *o, int n, int d) {
#pragma loopsplit tile(4)
// error: 'tile' is given twice
#pragma loopsplit tile(8)
  LOOP
#pragma loopsplit off
// error: 'off' conflicts
#pragma loopsplit require
  LOOP
#pragma loopsplit tile(4)
// error: 'cut' conflicts
#pragma loopsplit cut
  LOOP
#pragma loopsplit registers(t)
// error: conflicts with 'inline\(t\)'
#pragma loopsplit inline(t)
  LOOP
#pragma loopsplit expect(1, 2, 3, 4, 5)
// error: at most 8 divisors
#pragma loopsplit expect(6, 7, 8, 9)
  LOOP
#pragma loopsplit require
// error: 'only' needs 'expect'
#pragma loopsplit only
  LOOP
#pragma loopsplit require
// error: unknown array
#pragma loopsplit registers(nothing)
  LOOP
}

void mistyped(int *o, int n, int d) {
// error: 'tile' takes one factor; to tile several loops, put a pragma on each
#pragma loopsplit tile(8,8)
  LOOP
// error: 'unroll' takes one factor
#pragma loopsplit unroll(2, 2)
  LOOP
// error: after 'tile', as in 'tile\(8\)'
#pragma loopsplit tile=8
  LOOP
// error: as in 'tail\(overlap\)'
#pragma loopsplit tail overlap
  LOOP
// error: as in 'unroll\(4\)'
#pragma loopsplit unroll require
  LOOP
// error: unknown clause 'TILE'; did you mean 'tile'
#pragma loopsplit TILE(8)
  LOOP
// error: no brackets around them
#pragma loopsplit(tile(8))
  LOOP
// error: did you mean 'require\(simd\)'
#pragma loopsplit require simd
  LOOP
// error: not 'SIMD'; did you mean 'simd'
#pragma loopsplit require(SIMD)
  LOOP
// error: write 'require' alone
#pragma loopsplit require=simd
  LOOP
// error: did you mean 'tail\(guard\)'
#pragma loopsplit tile(8) guard
  LOOP
// error: on a line after the pragma
#pragma loopsplit tile(8) for (;;)
  LOOP
// error: the bare name of a local array
#pragma loopsplit registers(acc[4])
  LOOP
// error: to close 'tile', before '8\)'
#pragma loopsplit tile(8 8)
  LOOP
// error: before '\(t\)'; a macro may have replaced its name
#pragma loopsplit (t)
  LOOP
}

#define inline
#define unroll
#define off 0
#define simd 1
#define guard lock
#define expect(x) __builtin_expect(x, 1)
void replaced(int *o, int n, int d) {
// error: a macro replaced the word 'inline'; put '#undef inline' before the pragma, or write '__inline__'
#pragma loopsplit inline(t)
  LOOP
// error: replaced the word 'inline'
#pragma loopsplit rotate inline(t)
  LOOP
// error: replaced the word 'unroll'
#pragma loopsplit tile(8) unroll(2)
  LOOP
// error: replaced the word 'off'
#pragma loopsplit off
  LOOP
// error: replaced the word 'simd'
#pragma loopsplit require(simd)
  LOOP
// error: replaced the word 'guard'
#pragma loopsplit tail(guard)
  LOOP
// error: replaced the word 'expect'
#pragma loopsplit expect(8)
  LOOP
// error: replaced the word 'off'
LOOPSPLIT(off)
  LOOP
}
