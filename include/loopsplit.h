/* loopsplit.h: the pragma as a macro, and divisions that round in other ways than C's.

   SPDX-License-Identifier: CC0-1.0
   This file may be used for any purpose, with no conditions. */
#ifndef LOOPSPLIT_H
#define LOOPSPLIT_H

/* LOOPSPLIT(tile(16)) is `#pragma loopsplit tile(16)` with the plugin, and nothing without it. */
#ifdef __LOOPSPLIT__
#define LOOPSPLIT_PRAGMA_(...) _Pragma(#__VA_ARGS__)
#define LOOPSPLIT(...) LOOPSPLIT_PRAGMA_(loopsplit __VA_ARGS__)
#else
#define LOOPSPLIT(...)
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
#define LOOPSPLIT_FUNCTION_ static constexpr
#else
#define LOOPSPLIT_FUNCTION_ static inline
#endif

/* In each pair, a == div * b + mod. They are defined wherever a / b is. */

/* The quotient rounds down; the remainder has the sign of b. */
LOOPSPLIT_FUNCTION_ long long loopsplit_floor_div(long long a, long long b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}
LOOPSPLIT_FUNCTION_ long long loopsplit_floor_mod(long long a, long long b) {
  return a % b != 0 && (a < 0) != (b < 0) ? a % b + b : a % b;
}

/* The quotient rounds up; the remainder has the sign of -b. */
LOOPSPLIT_FUNCTION_ long long loopsplit_ceil_div(long long a, long long b) {
  return a / b + (a % b != 0 && (a < 0) == (b < 0));
}
LOOPSPLIT_FUNCTION_ long long loopsplit_ceil_mod(long long a, long long b) {
  return a % b != 0 && (a < 0) == (b < 0) ? a % b - b : a % b;
}

/* The remainder is never negative. */
LOOPSPLIT_FUNCTION_ long long loopsplit_euclid_div(long long a, long long b) {
  return a % b < 0 ? a / b + (b < 0 ? 1 : -1) : a / b;
}
LOOPSPLIT_FUNCTION_ long long loopsplit_euclid_mod(long long a, long long b) {
  return a % b >= 0 ? a % b : b < 0 ? a % b - b : a % b + b;
}

#undef LOOPSPLIT_FUNCTION_

#endif
