/* The interpreter's memory: bytes that start with seeded contents and remember who touched them. */
#ifndef LOOPSPLIT_MEMORY_H
#define LOOPSPLIT_MEMORY_H

#include "analysis/ir/ir.h"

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

#endif
