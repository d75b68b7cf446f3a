/* The pool, its uniqued GMP integers, and machine types. */
#include "analysis/expr/expr.h"

enum { DEFAULT_BYTE_LIMIT = 192 << 20 };

/* A pool starts with its arena. */
static void keep_within_limit(Arena *arena, size_t bytes) {
  Pool *pool = (Pool *)arena;
  if (pool->too_big && arena->total + bytes > pool->byte_limit) pool_give_up(pool);
}

void pool_init(Pool *pool) {
  *pool = (Pool){.arena.before_growth = keep_within_limit, .byte_limit = DEFAULT_BYTE_LIMIT};
  Map empty = map_new(&pool->arena);
  pool->numbers = pool->atoms = pool->exprs = empty;
  pool->nonnegative_facts = pool->tested_facts = pool->nonzero_facts = pool->apart_facts = pool->verdicts =
      pool->folds = empty;
  mpz_init(pool->scratch);
}

void pool_release(Pool *pool) {
  mpz_clear(pool->scratch);
  arena_release(&pool->arena);
}

/* The limits end here, since the error needs memory too. */
void pool_give_up(Pool *pool) {
  jmp_buf *handler = pool->too_big;
  pool->too_big = NULL;
  longjmp(*handler, 1);
}

Number number_of(Pool *pool, mpz_srcptr value) {
  size_t limbs = mpz_size(value);
  size_t hash = (size_t)mpz_sgn(value);
  for (size_t i = 0; i < limbs; i++) hash = hash_mix(hash, mpz_getlimbn(value, (mp_size_t)i));
  for (size_t probe = 0;; probe++) {
    Number known = map_get2(&pool->numbers, as_key(hash), as_key(probe));
    if (known && mpz_cmp(known, value) == 0) return known;
    if (known) continue;
    if (pool->too_big && limbs * GMP_NUMB_BITS > (size_t)MAX_NUMBER_BITS * MAX_DEGREE) pool_give_up(pool);
    const mp_limb_t *copy = arena_copy(&pool->arena, mpz_limbs_read(value), limbs * sizeof *copy);
    known = mpz_roinit_n(arena_take(&pool->arena, sizeof(mpz_t)), copy, (mp_size_t)limbs * mpz_sgn(value));
    map_put2(&pool->numbers, as_key(hash), as_key(probe), known);
    return known;
  }
}

Number number_long(Pool *pool, long value) {
  mpz_set_si(pool->scratch, value);
  return number_of(pool, pool->scratch);
}

Number number_pow2(Pool *pool, int exponent) {
  mpz_set_ui(pool->scratch, 0);
  mpz_setbit(pool->scratch, (mp_bitcnt_t)exponent);
  return number_of(pool, pool->scratch);
}

Number number_apply(Pool *pool, void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Number a, Number b) {
  operation(pool->scratch, a, b);
  return number_of(pool, pool->scratch);
}

int number_log2(Number value) {
  return mpz_sgn(value) > 0 && mpz_popcount(value) == 1 ? (int)mpz_scan1(value, 0) : -1;
}

bool type_equal(Type a, Type b) { return a.kind == b.kind && a.bits == b.bits && a.tag == b.tag; }

void type_wrap(mpz_ptr result, mpz_srcptr value, Type type) {
  mp_bitcnt_t bits = (mp_bitcnt_t)type.bits;
  if (type.kind == TYPE_SIGNED && mpz_tstbit(value, bits - 1))
    mpz_cdiv_r_2exp(result, value, bits);
  else
    mpz_fdiv_r_2exp(result, value, bits);
}
