/* The interpreter: the oracle for every pass. */
#ifndef LOOPSPLIT_INTERPRET_H
#define LOOPSPLIT_INTERPRET_H

#include "analysis/ir.h"

/* memory.c: bytes that start with seeded contents and remember who touched them. */
typedef struct {
  size_t address, epoch;
  unsigned char value;
  bool written, read_unwritten;
  long alias_type; /* Of the last store. */
} Cell;

typedef struct {
  size_t address;
  long bytes;
  const Stmt *access;
} Touch;

typedef struct {
  Arena arena;
  size_t seed, epoch; /* A call that may write starts a new epoch, with new contents. */
  Map cells;
  List all_cells, touches;
  List scratch; /* Touches that stand for the arrays that nothing reads afterwards. */
} Memory;

Cell *memory_cell(Memory *memory, size_t address);
bool memory_is_scratch(const Memory *memory, size_t address);
/* Reads into `value`, or writes it. */
void memory_move(Memory *memory, Touch touch, mpz_ptr value);
/* Covers all that a call could see. */
size_t memory_digest(Memory *memory);
/* True if the claim of `apart` fails from touch number `first` on. */
bool classes_meet(Memory *memory, int first, const Stmt *apart);
/* True if iterations less than `distance` apart cannot run side by side, a statement at a time.
   `starts` has each one's first touch, plus one. */
bool iterations_meet(Memory *memory, const List *starts, long distance);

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
} Checking;

/* Returns null, or an input on which `after` behaves otherwise than `before`. */
const char *find_difference(Nest *before, Nest *after, Checking *checking);

#endif
