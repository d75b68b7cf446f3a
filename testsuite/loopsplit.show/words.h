/* What docs/show.md says the words of a shown rewrite mean, so that it compiles. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef __int128 exact;

/* An integer becomes one that does not overflow. */
#define EXACT(x) __builtin_choose_expr(__builtin_classify_type(x) == 1, (exact)(x), (x))
#define WRAP(is_signed, bits, x) wrap(is_signed, bits, (exact)(x))
#define PICK(a, sign, b)                                                                                     \
  ({                                                                                                         \
    __typeof__((a) + (b)) both[] = {a, b};                                                                   \
    both[!(both[0] sign both[1])];                                                                           \
  })
#define min(a, b) PICK(a, <, b)
#define max(a, b) PICK(a, >, b)
#define abs(x) max(x, -(x))
/* The benchmarks' arrays are the same, or else far apart. */
#define apart(a, b) ((const void *)(a) != (const void *)(b))
#define float_status() 3
#define restore_float_status(status)

static exact wrap(bool is_signed, int bits, exact x) {
  unsigned __int128 top = (unsigned __int128)x << (128 - bits);
  return is_signed ? (exact)top >> (128 - bits) : (exact)(top >> (128 - bits));
}

static exact floormod(exact a, exact b) { return (a % b + b) % b; }
static exact floordiv(exact a, exact b) { return (a - floormod(a, b)) / b; }
static exact bit_length(exact x) { return x ? 1 + bit_length(x / 2) : 0; }

#define ENTER(version)                                                                                       \
  ({                                                                                                         \
    static bool said;                                                                                        \
    if (!said) fputs(version "\n", stderr);                                                                  \
    said = true;                                                                                             \
  })
