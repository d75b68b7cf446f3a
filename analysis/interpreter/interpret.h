/* The interpreter: the oracle for every pass. */
#ifndef LOOPSPLIT_INTERPRET_H
#define LOOPSPLIT_INTERPRET_H

#include "analysis/interpreter/memory.h"

/* interpret.c */
typedef struct {
  const char *trap; /* Null if the nest ran to its end. */
  const Stmt *trapped_at;
  size_t result; /* A digest of the exit and its values. */
  size_t events; /* Of the calls, in order, with their operands and the memory that they saw. */
  size_t errno_value;
  long steps;
  List raised; /* A digest of each floating-point operation, with the environment that it ran in. */
  List passed_guards, failed_guards; /* Each once. */
  Memory memory;
} Outcome;

/* `inputs` has a number for each param. Release the outcome's arena afterwards. */
void interpret(const Nest *nest, const Number *inputs, size_t seed, long step_limit, Outcome *outcome);

/* equivalence.c */
typedef struct {
  long samples;
  bool exhaustive; /* Try every combination of the params that have at most 8 bits. */
  size_t seed;
  long compared; /* Counts the inputs for which `before` is defined. */
  Map undefined; /* The numbers of the others, which a later comparison with `before` skips. */
} Checking;

/* Returns null, or an input on which `after` behaves otherwise than `before`.
   A checking serves one `before`. */
const char *find_difference(Nest *before, Nest *after, Checking *checking);

#endif
